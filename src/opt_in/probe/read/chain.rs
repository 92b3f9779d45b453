//! Reading the ERC-8004 registries through an RPC endpoint. It makes `eth_call`s, and holds no key.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;
use reqwest::redirect::Policy;
use serde_json::{Value, json};
use url::Url;

use crate::base::{Error, Result, Secrets, text};
use crate::opt_in::probe::Community;
use crate::surface::Variables;
use crate::transport::{exchange, http};

/// Name, id, and whether it is a test network.
const CHAINS: [(&str, u64, bool); 14] = [
    ("ethereum", 1, false),
    ("optimism", 10, false),
    ("bsc", 56, false),
    ("gnosis", 100, false),
    ("polygon", 137, false),
    ("monad", 143, false),
    ("base", 8453, false),
    ("arbitrum", 42_161, false),
    ("celo", 42_220, false),
    ("scroll", 534_352, false),
    ("sepolia", 11_155_111, true),
    ("base-sepolia", 84_532, true),
    ("polygon-amoy", 80_002, true),
    ("bsc-testnet", 97, true),
];
/// The identity registry, then the reputation registry.
const MAIN_REGISTRIES: [&str; 2] =
    ["8004A169FB4a3325136EB29fA0ceB6D2e539a432", "8004BAa17C55a88189AE136b182e5fdA19dE9b63"];
const TEST_REGISTRIES: [&str; 2] =
    ["8004A818BFB912233c491871b3d84c89A494BD9e", "8004B663056A597Dffe9eCcC1965A193B7388713"];

/// The selectors of `tokenURI(uint256)`, `getClients(uint256)` and `getSummary(uint256,address[],string,string)`.
const TOKEN_URI: &str = "c87b56dd";
const GET_CLIENTS: &str = "42dd519c";
const GET_SUMMARY: &str = "81bbba58";
/// The tag under which the standard's feedback is a rating from 0 to 100.
const RATING: &str = "starred";
const MOST_CLIENTS: usize = 200;
/// More raters than this earn no more points.
const ENOUGH_RATERS: usize = 5;

type Word = [u8; 32];

#[derive(Clone, Copy)]
pub struct Address(Word);

pub struct Registries {
    pub rpc: Option<String>,
    pub identity: Option<Address>,
    pub reputation: Option<Address>,
    /// Whose feedback counts; everyone's when it is empty.
    pub reviewers: Vec<Address>,
}

pub struct Token {
    pub chain: u64,
    id: u128,
}

pub struct Registry<'a> {
    pub token: Token,
    given: &'a Registries,
    rpc: Url,
    client: reqwest::Client,
    timeout: Duration,
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut word = Word::default();
        hex::decode_to_slice(text.trim_start_matches("0x"), &mut word[12..])
            .or(Err("give 0x and 40 hexadecimal digits"))?;
        Ok(Self(word))
    }
}

impl Token {
    /// `None` unless the text has the form `CHAIN/ID`.
    pub fn parse(source: &str) -> Option<Result<Self>> {
        let (chain, id) = source
            .split_once('/')
            .filter(|(chain, _)| !chain.is_empty() && !chain.contains('.'))?;
        let (id, chain) = (id.parse().ok()?, chain.trim_start_matches("eip155:"));
        let named =
            CHAINS.iter().find(|known| known.0.eq_ignore_ascii_case(chain)).map(|known| known.1);
        let unknown = || {
            let (name, known) = (text::clip(chain, 40), CHAINS.iter().map(|it| it.0));
            Error::input(format!("`{name}` is no file, and no chain that is known by name"))
                .fix(format!("give its number, or {}", text::suggest(chain, known)))
        };
        Some(named.or(chain.parse().ok()).map(|chain| Self { chain, id }).ok_or_else(unknown))
    }

    pub fn id_as_json(&self) -> Value {
        // JSON's numbers are exact up to 2^53.
        if self.id >> 53 == 0 { json!(self.id as u64) } else { json!(self.id.to_string()) }
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = CHAINS.iter().find(|known| known.1 == self.chain);
        let name = known.map_or(self.chain.to_string(), |known| known.0.into());
        write!(f, "{name}/{}", self.id)
    }
}

impl<'a> Registry<'a> {
    pub async fn open(
        token: Token,
        given: &'a Registries,
        timeout: Duration,
        secrets: &mut Secrets,
    ) -> Result<Self> {
        let missing = || {
            Error::input(format!("{token} is read through an RPC endpoint"))
                .fix("name one with --rpc URL")
        };
        let rpc =
            Variables::default().expand(given.rpc.as_deref().ok_or_else(missing)?, secrets)?;
        let rpc = http::parse_url(&rpc)
            .ok_or_else(|| Error::input("--rpc is not an http or https URL"))?;
        secrets.add_url("--rpc", &rpc);
        let registry =
            Self { client: http::client(&rpc, Policy::none())?, token, given, rpc, timeout };
        let answer = registry.request("eth_chainId", json!([])).await?;
        let served = u64::from_str_radix(&answer, 16).map_err(|_| malformed())?;
        if served != registry.token.chain {
            let cause = format!("--rpc serves chain {served}, not {}", registry.token.chain);
            return Err(Error::input(cause).fix("name an endpoint of that chain"));
        }
        Ok(registry)
    }

    pub async fn agent_uri(&self) -> Result<String> {
        let contract = self.contract(0, self.given.identity);
        let data = self.call(contract, TOKEN_URI, &[word(self.token.id)]).await?;
        let uri = String::from_utf8_lossy(dynamic(&data, 1).ok_or_else(malformed)?).into_owned();
        Some(uri).filter(|uri| !uri.trim().is_empty()).ok_or_else(|| {
            Error::input("has no agent URI").fix("its owner sets one with setAgentURI")
        })
    }

    pub async fn reputation(&self) -> Result<Community> {
        let mut clients = Vec::from_iter(self.given.reviewers.iter().map(|address| address.0));
        if clients.is_empty() {
            let contract = self.contract(1, self.given.reputation);
            let data = self.call(contract, GET_CLIENTS, &[word(self.token.id)]).await?;
            clients = dynamic(&data, 32).ok_or_else(malformed)?.as_chunks().0.to_vec();
        }
        let clients = Vec::from_iter(clients.into_iter().unique().take(MOST_CLIENTS));
        let ((count, _), (ratings, mean)) =
            (self.summary(&clients, "").await?, self.summary(&clients, RATING).await?);
        let mut raters = 0;
        for client in clients.iter().filter(|_| ratings > 0).take(10 * ENOUGH_RATERS) {
            raters += usize::from(
                raters < ENOUGH_RATERS && self.summary(&[*client], RATING).await?.0 > 0,
            );
        }
        let feedback_mean = (ratings > 0).then(|| mean.clamp(0.0, 100.0));
        Ok(Community {
            from_registry: true,
            feedback_count: Some(count),
            feedback_mean,
            reviewers: Some(raters as u64),
            ..Community::default()
        })
    }

    /// The number of entries with this tag, and their mean.
    async fn summary(&self, clients: &[Word], tag: &str) -> Result<(u64, f64)> {
        // The contract reverts on an empty list.
        if clients.is_empty() {
            return Ok((0, 0.0));
        }
        let mut letters = Word::default();
        letters[..tag.len()].copy_from_slice(tag.as_bytes());
        let list = [&[word(clients.len() as u128)], clients].concat();
        let first_tag =
            [word(tag.len() as u128), letters][..1 + usize::from(!tag.is_empty())].to_vec();
        let offset = |words: usize| word(32 * (4 + words) as u128);
        let offsets = [0, list.len(), list.len() + first_tag.len()].map(offset);
        let arguments =
            [&[word(self.token.id)][..], &offsets, &list, &first_tag, &[word(0)]].concat();
        let contract = self.contract(1, self.given.reputation);
        let data = self.call(contract, GET_SUMMARY, &arguments).await?;
        let [Some(count), Some(value), Some(decimals @ ..=18)] =
            [0, 32, 64].map(|at| number(&data, at))
        else {
            return Err(malformed());
        };
        Ok((count as u64, value as i128 as f64 / 10_f64.powi(decimals as i32)))
    }

    /// The addresses to try. A chain that is not known by name may be of either kind.
    fn contract(&self, index: usize, given: Option<Address>) -> Vec<String> {
        let is_test = CHAINS.iter().find(|known| known.1 == self.token.chain).map(|known| known.2);
        let usual = [(false, MAIN_REGISTRIES), (true, TEST_REGISTRIES)].into_iter();
        let usual = usual.filter(|(kind, _)| is_test.is_none_or(|it| it == *kind));
        given.map_or(usual.map(|(_, pair)| pair[index].into()).collect(), |address| {
            vec![hex::encode(&address.0[12..])]
        })
    }

    async fn call(
        &self,
        contracts: Vec<String>,
        selector: &str,
        arguments: &[Word],
    ) -> Result<Vec<u8>> {
        for contract in &contracts {
            let call = json!({"to": format!("0x{contract}"), "data": format!("0x{selector}{}", hex::encode(arguments.concat()))});
            let data = self.request("eth_call", json!([call, "latest"])).await?;
            if !data.is_empty() {
                return hex::decode(data).map_err(|_| malformed());
            }
        }
        Err(Error::input(format!("there is no registry at 0x{}", contracts.join(" or 0x")))
            .fix("name it with --identity-registry or --reputation-registry"))
    }

    async fn request(&self, method: &str, params: Value) -> Result<String> {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let request = self.client.post(self.rpc.clone()).json(&body);
        let failed = |cause: String| {
            Error::incomplete(format!("the RPC endpoint {}: {cause}", http::host(&self.rpc)))
                .fix("check --rpc")
        };
        let answer = exchange::send(request, self.timeout).await.map_err(failed)?;
        match (answer.json["result"].as_str(), answer.json["error"]["message"].as_str()) {
            (Some(result), _) => Ok(result.trim_start_matches("0x").into()),
            (_, Some(message)) if message.contains("revert") => {
                Err(Error::input("the registry has no such agent")
                    .fix("check the chain and the id"))
            }
            (_, message) => {
                Err(failed(message.map_or(format!("HTTP {}", answer.status), Into::into)))
            }
        }
    }
}

fn word(number: u128) -> Word {
    let mut word = Word::default();
    word[16..].copy_from_slice(&number.to_be_bytes());
    word
}

/// The low half of the word at this byte.
fn number(data: &[u8], at: usize) -> Option<u128> {
    Some(u128::from_be_bytes(*data.get(at.checked_add(16)?..)?.first_chunk()?))
}

/// The one string or array that a call returns.
fn dynamic(data: &[u8], item_size: usize) -> Option<&[u8]> {
    let start = usize::try_from(number(data, 0)?).ok()?;
    let size = usize::try_from(number(data, start)?).ok()?.checked_mul(item_size)?;
    data.get(start + 32..)?.get(..size)
}

fn malformed() -> Error {
    Error::incomplete("the RPC endpoint's answer is not that of an ERC-8004 registry")
        .fix("check --rpc and the registry's address")
}
