//! The parts of a demangled name, or of what a user typed for one. Any text has a reading.

/// Words and punctuation, without white space and without ABI tags such as `[abi:cxx11]`.
pub(crate) fn tokens(text: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let after_word = rest.trim_start_matches(is_word);
        let after = match rest.split_at(rest.len() - after_word.len()) {
            ("operator", after) => after_operator(after),
            ("", _) if rest.starts_with("::") || rest.starts_with("->") => &rest[2..],
            ("", _) => &rest[first.len_utf8()..],
            _ => after_word,
        };
        tokens.push(&rest[..rest.len() - after.len()]);
        rest = after.trim_start();
        if let [.., "[", "abi", ":", _, "]"] = tokens[..] {
            tokens.truncate(tokens.len() - 5);
        }
    }
    tokens
}

/// The brackets in the name of a C++ operator open and close nothing, so they are part of its token.
fn after_operator(text: &str) -> &str {
    ["()", "[]", "<=>", "<<=", ">>=", "<<", ">>", "<=", ">=", "->*", "->", "<", ">"]
        .into_iter()
        .find_map(|symbol| text.strip_prefix(symbol))
        .unwrap_or(text)
}

/// The tokens outside brackets, with their indices. The outermost brackets are among them.
fn top_level<'a>(tokens: &[&'a str]) -> impl Iterator<Item = (usize, &'a str)> {
    let (mut angles, mut others) = (0_usize, 0_usize);
    tokens.iter().copied().enumerate().filter(move |&(_, token)| {
        let before = angles + others;
        match token {
            "(" | "[" | "{" => others += 1,
            ")" | "]" | "}" => others = others.saturating_sub(1),
            // Inside other brackets, these may be comparisons.
            "<" if others == 0 => angles += 1,
            ">" if others == 0 => angles = angles.saturating_sub(1),
            _ => {}
        }
        before.min(angles + others) == 0
    })
}

pub(super) type Tokens<'a> = &'a [&'a str];

fn split_once<'a>(tokens: Tokens<'a>, separator: &str) -> Option<(Tokens<'a>, Tokens<'a>)> {
    let (at, _) = top_level(tokens).find(|&(_, token)| token == separator)?;
    Some((&tokens[..at], &tokens[at + 1..]))
}

/// `name<arguments>(parameters) qualifiers`
#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    pub name: Tokens<'a>,
    pub arguments: Option<Tokens<'a>>,
    pub parameters: Option<Tokens<'a>>,
    pub qualifiers: Tokens<'a>,
}

impl<'a> Segment<'a> {
    fn new(tokens: Tokens<'a>) -> Self {
        // `(anonymous namespace)` and the type `(u8, u8)` are names.
        let open = top_level(tokens).find(|&(at, token)| at > 0 && token == "(");
        let (head, tail) = tokens.split_at(open.map_or(tokens.len(), |(at, _)| at));
        let (name, arguments) = match split_once(head, "<") {
            Some((name, [arguments @ .., ">"])) => (name, Some(arguments)),
            _ => (head, None),
        };
        let (parameters, qualifiers) = match split_once(tail, ")") {
            Some((parameters, qualifiers)) => (parameters.get(1..), qualifiers),
            None => (None, tail),
        };
        Self { name, arguments, parameters, qualifiers }
    }
}

pub(super) fn segments<'a>(tokens: Tokens<'a>) -> Vec<Segment<'a>> {
    let ends = top_level(tokens).filter(|&(_, token)| token == "::").map(|(at, _)| at);
    let (mut segments, mut start) = (Vec::<Segment>::new(), 0);
    for end in ends.chain([tokens.len()]) {
        let segment = Segment::new(&tokens[start..end]);
        match (segments.last_mut(), segment.name, segment.arguments) {
            // Rust's `f::<T>`.
            (Some(last), [], Some([first, ..])) if *first != "impl" => {
                last.arguments = segment.arguments
            }
            _ => segments.push(segment),
        }
        start = end + 1;
    }
    segments
}

/// The paths that a name goes by. Rust's `<Type as Trait>::f` and `module::<impl Trait for Type>::f` go by
/// `Type::f`, `Trait::f` and `module::f`.
pub(super) fn paths<'a>(tokens: Tokens<'a>) -> Vec<Vec<Segment<'a>>> {
    let all = segments(tokens);
    let block = all.iter().enumerate().find_map(|(at, segment)| {
        Some((at, segment.arguments.filter(|_| segment.name.is_empty())?))
    });
    let Some((at, block)) = block else { return vec![all] };
    let block = block.strip_prefix(&["impl"]).unwrap_or(block);
    let owners = match split_once(block, "as").or_else(|| split_once(block, "for")) {
        Some((first, second)) => vec![first, second],
        None => vec![block],
    };
    let module = (at > 0).then(|| all[..at].to_vec());
    let scopes = owners.into_iter().map(segments).chain(module);
    scopes.map(|scope| [&scope, &all[at + 1..]].concat()).collect()
}
