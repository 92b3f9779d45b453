use super::*;

fn fixture(style: &str) -> Help {
    Help::parse(
        &std::fs::read_to_string(format!(
            "{}/tests/fixtures/help/{style}.txt",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap(),
    )
}

/// `!` marks what is required, and `*` what repeats.
fn outline(help: &Help) -> String {
    let marks = |is_required: bool, repeats: bool| {
        "!".repeat(is_required.into()) + &"*".repeat(repeats.into())
    };
    let flags = help.flags.iter().map(|it| {
        format!(
            "{}{}{}",
            it.names.join("/"),
            if it.placeholder.is_some() { "=" } else { "" },
            marks(it.is_required, it.repeats)
        )
    });
    let operands = help
        .operands
        .iter()
        .map(|it| format!("<{}>{}", it.name, marks(it.is_required, it.repeats)));
    let commands = help.commands.iter().map(|it| format!("{}({})", it.name, it.summary));
    format!(
        "{}: {} | {}",
        help.path.join(" "),
        help.about,
        flags.chain(operands).chain(commands).join(" ")
    )
}

#[test]
fn each_style_is_read() {
    let expected = [
        (
            "clap",
            "shelf lend: Lend a book to a member | -m/--member=! --days= --desk= -v/--verbose* -h/--help <title>! <copies>*",
        ),
        (
            "click",
            "shelf lend: Lend a book to a member. | -m/--member=! --days= --desk= --remind/--no-remind --help <title>! <copies>*",
        ),
        (
            "argparse",
            "shelf: Keeps track of a small library. | -h/--help --desk= -m/--member=! <choice>!* lend(Lend a book to a member, and note when it is due) take-back(Take a book back) renew(Lend it for longer)",
        ),
        (
            "cobra",
            "shelf: Keeps track of a small library. | --days= -h/--help -m/--member= --copies= <command> completion(Generate the autocompletion script) lend(Lend a book to a member) take-back-all(Take every book back)",
        ),
        (
            "gnu",
            "lend: Lend each TITLE to a member. | -a/--all -d/--days= --desk= -m= --a-rather-long-flag= --help <title>*",
        ),
    ];
    for (style, outlined) in expected {
        assert_eq!(outline(&fixture(style)), outlined, "{style}");
    }
}

#[test]
fn choices_and_defaults_are_read_in_each_style() {
    for style in ["clap", "click", "argparse"] {
        let help = fixture(style);
        let desk = help.flag("--desk").unwrap();
        assert_eq!(
            choices(desk.placeholder.as_ref().unwrap(), &desk.description),
            ["front", "back"],
            "{style}"
        );
    }
    for style in ["clap", "click", "cobra"] {
        assert_eq!(
            default_in(&fixture(style).flag("--days").unwrap().description),
            Some("21"),
            "{style}"
        );
    }
    assert!(choices("<file|url>", "").is_empty());
}

#[test]
fn the_habits_of_some_programs_are_read() {
    let pages = [
        (
            "Usage:\n  shelf box list\n  cat | shelf box list\n\n  shelf box empty <box>\n\nDescription:\n  Keeps books from:\n\n  - gifts\n\n  Actions:\n",
            "shelf box: Keeps books from: - gifts | <action>! <box>",
        ),
        (
            "Options:\n    --late=false:\n\tOnly late ones.\n\n    --desk='':\n\tWhere.\n    --days=...  How long\nUsage: shelf [-a|--all] [more options; see below]",
            "shelf:  | --late --desk= --days= -a/--all",
        ),
    ];
    for (page, outlined) in pages {
        assert_eq!(outline(&Help::parse(page)), outlined);
    }
    assert_eq!(Help::parse(pages[1].0).flags[0].description, "Only late ones.");
    let under_options = Help::parse("Usage: shelf <BOOK>\n\nOptions:\n  <BOOK>  Its title\n");
    assert_eq!(under_options.operands[0].description, "Its title");
    assert!(choices("(+|-)x", "").is_empty());
    let listed = "Where Possible values: - front - back: By the door - the small one - side [default: front]";
    assert_eq!(choices("<DESK>", listed), ["front", "back", "side"]);
}

#[test]
fn a_usage_ends_where_prose_starts() {
    for (page, outlined) in [
        (
            "Usage: lend <option(s)> <book(s)>\n Lends books to a member.\n Switches are:\n  -a  All\n",
            "lend: Lends books to a member. | -a <book>!*",
        ),
        (
            "Usage: lend [switches] [book]\n  -d[days/weeks/months] lend it for that long\n",
            "lend:  | -d= <book>",
        ),
        (
            "Usage: lend <book>\n         (to lend one)\n   or  lend <shelf>  (2nd form)\n",
            "lend:  | <book> <shelf>",
        ),
        (
            "Usage:\n\nshelf tidy       put the books in order\nshelf tidy <row>  tidy the <row> alone\nshelf is for small libraries.\n",
            "shelf tidy: shelf is for small libraries. | <row>",
        ),
        (
            "usage: lend [-a]\n            book member desk\n",
            "lend:  | -a <book>! <member>! <desk>!",
        ),
    ] {
        assert_eq!(outline(&Help::parse(page)), outlined);
    }
}

#[test]
fn operands_may_be_nested_or_repeat_in_one_form() {
    for (usage, outlined) in [
        ("lend[EXE] [BOOK [MEMBER [NOTE]...]]", "<book> <member> <note>*"),
        ("lend [[--] <book>...] [two words]", "<book>* <two_words>"),
        ("lend [book [book ...]] [-d <days> [-f]]", "-d= <book>*"),
        ("lend BOOK MEMBER\n  or:  lend BOOK... DESK", "<book>!* <member> <desk>"),
        ("lend [books...]\n\nPOSITIONALS:\n  books TEXT ...  Their titles", "<books>*"),
        ("lend {book-if-no-list}\n\nSets:\n  [:new:]  The new ones", "<book_if_no_list>!"),
    ] {
        assert_eq!(
            outline(&Help::parse(&format!("Usage: {usage}"))),
            format!("lend:  | {outlined}")
        );
    }
}

#[test]
fn spellings_may_have_columns_or_lines_of_their_own() {
    let help = Help::parse(
        "Usage: lend\n\n  -d DAYS   --days=DAYS  How long\n            --desk=DESK  Where\n  -nr, --no-reminder     Send none\n  --color[=WHEN],\n  --colour[=WHEN]        Use it\n",
    );
    assert_eq!(
        Vec::from_iter(help.flags.iter().map(|it| (it.name(), it.names.len(), &*it.description))),
        [
            ("--days", 2, "How long"),
            ("--desk", 1, "Where"),
            ("--no-reminder", 2, "Send none"),
            ("--color", 2, "Use it")
        ]
    );
}

#[test]
fn help_is_known_without_its_label_and_a_broken_surface_is_not_help() {
    for page in [
        "lend [options] <book>",
        "Lends books.  Usage:\n\n  lend <book>",
        "Syntax: lend <book>",
        "Usage:\nLends. Usage:\n\n  lend <book>",
    ] {
        assert!(is_help(page), "{page}");
        assert!(outline(&Help::parse(page)).ends_with("| <book>!"), "{page}");
    }
    assert!(is_help("--days  How long\n--desk  Where\n-a, --all  All"));
    for broken in
        ["openapi: 3.1.0\npaths:\n  usage: [", "- name: a\n  inputSchema:\n  usage: [", "a: ["]
    {
        assert!(!is_help(broken), "{broken}");
    }
}

#[test]
fn colours_and_line_endings_change_nothing() {
    let plain = fixture("cobra");
    let dressed = plain
        .text
        .replace("Flags:", "\x1b[1mFlags:\x1b[0m")
        .replace("lend", "l\x08lend")
        .replace("a small", "a\u{a0}small")
        .replace('\n', "\r\n");
    assert_eq!(outline(&Help::parse(&dressed)), outline(&plain));
}

#[test]
fn a_usage_line_is_no_example() {
    assert_eq!(fixture("clap").examples("shelf"), ["shelf lend Emma --member 7"]);
    assert!(fixture("cobra").examples("shelf").is_empty());
    let wrapped = "Usage: shelf\n  --new  Say when a newer\n         shelf is out. Off with --quiet\n\n    shelf --new";
    assert_eq!(Help::parse(wrapped).examples("shelf"), ["shelf --new"]);
}

#[test]
fn no_cut_or_shuffle_of_a_page_panics() {
    use rand::seq::SliceRandom;
    let mut rng = crate::base::digest::rng(0, &["help"]);
    for style in ["clap", "click", "argparse", "cobra", "gnu"] {
        let mut pieces = Vec::from_iter(
            fixture(style)
                .text
                .replace('e', "é")
                .split_inclusive([' ', '-', '['])
                .map(String::from),
        );
        for _ in 0..100 {
            let _ = pieces.partial_shuffle(&mut rng, 4);
            assert!(
                Help::parse(&pieces.concat()).commands.iter().all(|it| is_command_name(&it.name))
            );
        }
    }
}
