//! The forward pass of BERT (Devlin et al., 2018), on RTen's matrix and vector kernels.
//!
//! RTen itself runs ONNX graphs only, and these models are published as safetensors. Sequences
//! are laid end to end instead of padded: only attention has to know where each one stops.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

/// One sequence: each token's row in the word table and in the segment table.
pub type Tokens = Vec<(usize, usize)>;

/// Picks the widest vector instructions that this processor has.
fn kernels() -> GemmExecutor {
    GemmExecutor::new()
}

#[derive(Deserialize)]
struct Config {
    model_type: String,
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
    vocab_size: usize,
    layer_norm_eps: f32,
}

pub struct Bert {
    config: Config,
    words: Vec<f32>,
    positions: Vec<f32>,
    segments: Vec<f32>,
    input_norm: Norm,
    layers: Vec<Layer>,
    /// The pooler and the one-logit classifier of a cross-encoder.
    classifier: Option<[Linear; 2]>,
}

struct Layer {
    query_key_value: Linear,
    mix: Linear,
    attention_norm: Norm,
    widen: Linear,
    narrow: Linear,
    output_norm: Norm,
}

struct Linear {
    weights: PackedBMatrix<f32>,
    bias: Vec<f32>,
    inputs: usize,
}

struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl Bert {
    pub fn load(config: &[u8], weights: &[u8], classifies: bool) -> Result<Self, String> {
        let config: Config =
            serde_json::from_slice(config).map_err(|error| format!("config.json: {error}"))?;
        let (width, wide, heads) =
            (config.hidden_size, config.intermediate_size, config.num_attention_heads);
        let splits_into_heads = width > 0 && wide > 0 && heads > 0 && width.is_multiple_of(heads);
        if config.model_type != "bert" || config.hidden_act != "gelu" || !splits_into_heads {
            return Err("config.json: not a BERT model with GELU activations".into());
        }
        let tensors = SafeTensors::deserialize(weights)
            .map_err(|error| format!("model.safetensors: {error}"))?;
        let file = WeightFile { tensors, width };
        let layer = |index| {
            let at = |name: &str| format!("encoder.layer.{index}.{name}");
            let projections =
                ["query", "key", "value"].map(|name| at(&format!("attention.self.{name}")));
            Ok(Layer {
                query_key_value: file.linear(&projections, width, width)?,
                mix: file.linear(&[at("attention.output.dense")], width, width)?,
                attention_norm: file.norm(&at("attention.output.LayerNorm"))?,
                widen: file.linear(&[at("intermediate.dense")], width, wide)?,
                narrow: file.linear(&[at("output.dense")], wide, width)?,
                output_norm: file.norm(&at("output.LayerNorm"))?,
            })
        };
        let table = |name, rows| {
            file.tensor(&format!("embeddings.{name}_embeddings.weight"), &[rows, width])
        };
        let classifier = || -> Result<_, String> {
            Ok([
                file.linear(&["pooler.dense".into()], width, width)?,
                file.linear(&["classifier".into()], width, 1)?,
            ])
        };
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)?,
            segments: table("token_type", config.type_vocab_size)?,
            input_norm: file.norm("embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_, String>>()?,
            classifier: classifies.then(classifier).transpose()?,
            config,
        })
    }

    pub fn width(&self) -> usize {
        self.config.hidden_size
    }

    /// Checks a tokenizer's output against the model's tables.
    pub fn tokens(&self, words: &[u32], segments: &[u32]) -> Result<Tokens, String> {
        let Config { vocab_size, type_vocab_size, max_position_embeddings, .. } = self.config;
        let tokens: Tokens =
            words.iter().zip(segments).map(|(a, b)| (*a as usize, *b as usize)).collect();
        let known =
            tokens.iter().all(|(word, segment)| *word < vocab_size && *segment < type_vocab_size);
        let fits = known && (1..=max_position_embeddings).contains(&tokens.len());
        fits.then_some(tokens).ok_or_else(|| "a token or a position is out of range".into())
    }

    /// The last layer's vector for each token of each sequence, in order.
    pub fn forward(&self, batch: &[Tokens]) -> Vec<f32> {
        let width = self.width();
        let mut states = Vec::new();
        for (position, (word, segment)) in batch.iter().flat_map(|tokens| tokens.iter().enumerate())
        {
            let (word, segment, position) = (word * width, segment * width, position * width);
            let sum = |i| {
                self.words[word + i] + self.segments[segment + i] + self.positions[position + i]
            };
            states.extend((0..width).map(sum));
        }
        self.normalize(&self.input_norm, &mut states);

        let rows = states.len() / width;
        let mut projected = vec![0.0; rows * 3 * width];
        let mut attended = vec![0.0; rows * width];
        let mut widened = vec![0.0; rows * self.config.intermediate_size];
        for layer in &self.layers {
            self.apply(&layer.query_key_value, &states, &mut projected, Output::Replace);
            let mut row = 0;
            for length in batch.iter().map(Vec::len) {
                self.attend(&projected[row * 3 * width..], length, &mut attended[row * width..]);
                row += length;
            }
            self.apply(&layer.mix, &attended, &mut states, Output::Add);
            self.normalize(&layer.attention_norm, &mut states);
            self.apply(&layer.widen, &states, &mut widened, Output::Replace);
            Gelu {}.map_mut(&mut widened);
            self.apply(&layer.narrow, &widened, &mut states, Output::Add);
            self.normalize(&layer.output_norm, &mut states);
        }
        states
    }

    /// The logit for one sequence's states.
    pub fn classify(&self, states: &[f32]) -> f32 {
        let [pooler, classifier] =
            self.classifier.as_ref().expect("a cross-encoder loads its classifier");
        let (mut pooled, mut logit) = (vec![0.0; self.width()], [0.0]);
        self.apply(pooler, &states[..self.width()], &mut pooled, Output::Replace);
        pooled.iter_mut().for_each(|value| *value = value.tanh());
        self.apply(classifier, &pooled, &mut logit, Output::Replace);
        logit[0]
    }

    /// Each row of `projected` is one token's query, key and value, side by side.
    fn attend(&self, projected: &[f32], length: usize, attended: &mut [f32]) {
        let width = self.width();
        let size = width / self.config.num_attention_heads;
        let (mut weights, mut mixed) = (vec![0.0; length * length], vec![0.0; length * size]);
        for head in (0..width).step_by(size) {
            let [query, key, value] = [0, 1, 2].map(|part| {
                Matrix::from_slice_with_strides(
                    [length, size],
                    &projected[part * width + head..],
                    [3 * width, 1],
                )
                .expect("the projection holds every head")
            });
            let scaled =
                GemmOptions { alpha: (size as f32).sqrt().recip(), ..GemmOptions::default() };
            multiply(query, GemmInputB::Unpacked(key.transposed()), scaled, &mut weights);
            for row in weights.chunks_mut(length) {
                Softmax::new_mut(row).dispatch();
            }
            let weights = Matrix::from_data([length, length], weights.as_slice());
            multiply(weights, GemmInputB::Unpacked(value), GemmOptions::default(), &mut mixed);
            for (row, mixed) in attended.chunks_mut(width).zip(mixed.chunks(size)) {
                row[head..head + size].copy_from_slice(mixed);
            }
        }
    }

    fn apply(&self, linear: &Linear, input: &[f32], output: &mut [f32], mode: Output) {
        let input = Matrix::from_data([input.len() / linear.inputs, linear.inputs], input);
        let options = GemmOptions {
            beta: if mode == Output::Add { 1.0 } else { 0.0 },
            bias: Some(BiasVector::Row(&linear.bias)),
            ..GemmOptions::default()
        };
        multiply(input, GemmInputB::Packed(&linear.weights), options, output);
    }

    fn normalize(&self, norm: &Norm, states: &mut [f32]) {
        let width = self.width() as f32;
        for row in states.chunks_mut(self.width()) {
            let mean = Sum::new(row).dispatch() / width;
            let variance = SumSquareSub::new(row, mean).dispatch() / width;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.config.layer_norm_eps).sqrt().recip(),
                element_scale: Some(&norm.scale),
                element_bias: Some(&norm.bias),
                ..NormalizeOptions::default()
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

fn multiply(
    a: Matrix,
    b: GemmInputB<f32>,
    options: GemmOptions<f32, f32, f32>,
    output: &mut [f32],
) {
    kernels()
        .gemm(output, GemmInputA::Unpacked(a), b, options)
        .expect("shapes were checked at loading");
}

/// Adding to the output is the residual connection.
#[derive(PartialEq)]
enum Output {
    Replace,
    Add,
}

struct WeightFile<'a> {
    tensors: SafeTensors<'a>,
    width: usize,
}

impl WeightFile<'_> {
    fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, String> {
        let found =
            self.tensors.tensor(name).or_else(|_| self.tensors.tensor(&format!("bert.{name}")));
        let tensor = found
            .ok()
            .filter(|tensor| tensor.dtype() == Dtype::F32 && tensor.shape() == shape)
            .ok_or_else(|| {
                format!("model.safetensors: no 32-bit tensor `{name}` of shape {shape:?}")
            })?;
        Ok(tensor.data().as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect())
    }

    /// Several layers with one input become one, their outputs side by side.
    fn linear(&self, names: &[String], inputs: usize, outputs: usize) -> Result<Linear, String> {
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weights.extend(self.tensor(&format!("{name}.weight"), &[outputs, inputs])?);
            bias.extend(self.tensor(&format!("{name}.bias"), &[outputs])?);
        }
        let weights = Matrix::from_data([bias.len(), inputs], weights.as_slice());
        Ok(Linear { weights: kernels().prepack_b(weights.transposed()), bias, inputs })
    }

    fn norm(&self, name: &str) -> Result<Norm, String> {
        let part = |part| self.tensor(&format!("{name}.{part}"), &[self.width]);
        Ok(Norm { scale: part("weight")?, bias: part("bias")? })
    }
}
