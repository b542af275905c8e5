//! The expression that starts at a site's column. Debug information gives no end, and the text is not parsed, so this
//! goes by brackets alone. It only words a remark.

use attrium_analysis::effects::SiteKind;

/// Each character of `code` outside brackets, and each bracket at the outermost level, until one closes that was not
/// opened.
fn outer(code: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0_i32;
    let levels = code.char_indices().map(move |(at, character)| {
        let before = depth;
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        (at, character, before.min(depth))
    });
    levels.take_while(|it| it.2 >= 0).filter(|it| it.2 == 0).map(|(at, it, _)| (at, it))
}

fn is_in_path(character: char) -> bool {
    character.is_alphanumeric() || "_:.!([)]".contains(character)
}

/// A name with its fields, calls and indices.
fn postfix(code: &str) -> &str {
    let ends = outer(code).take_while(|it| is_in_path(it.1)).map(|(at, it)| at + it.len_utf8());
    code[..ends.last().unwrap_or(0)].trim_end_matches([':', '.', '(', '['])
}

/// The start of `code` that a site of this kind is about.
pub(super) fn expression(code: &str, kind: SiteKind) -> &str {
    match kind {
        // rustc places an operation in parentheses at the first of them.
        SiteKind::Division | SiteKind::Overflow
            if let Some(inside) =
                postfix(code).strip_prefix('(').and_then(|it| it.strip_suffix(')'))
                && !code[inside.len() + 2..]
                    .trim_start()
                    .starts_with(|it| "/%+-*<>".contains(it)) =>
        {
            &code[..inside.len() + 2]
        }
        SiteKind::Division | SiteKind::Overflow => {
            let inside = outer(code).take_while(|it| !";,{".contains(it.1));
            let end = inside.map(|(at, it)| at + it.len_utf8()).last().unwrap_or(0);
            code[..end].split(" //").next().unwrap_or_default().trim_end()
        }
        SiteKind::Bounds => {
            let whole = postfix(code);
            outer(whole).find(|it| it.1 == ']').map_or(whole, |(at, _)| &whole[..=at])
        }
        _ => postfix(code),
    }
}

/// What is indexed, and the index. `None` unless there is just one index at the outermost level.
pub(super) fn indexing(code: &str) -> Option<(&str, &str)> {
    let whole = postfix(code);
    let brackets: Vec<_> = outer(whole).filter(|it| "[]".contains(it.1)).map(|it| it.0).collect();
    let &[open, close] = &brackets[..] else { return None };
    Some((&whole[..open], whole[open + 1..close].trim())).filter(|it| !it.0.is_empty())
}

/// The right operand of the only division at the outermost level.
pub(super) fn divisor(expression: &str) -> Option<&str> {
    let inside = expression.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let expression = inside.filter(|_| outer(expression).count() == 2).unwrap_or(expression);
    let mut signs = outer(expression).filter(|it| "/%".contains(it.1));
    let (at, _) = signs.next().filter(|_| signs.next().is_none())?;
    Some(postfix(expression[at + 1..].trim_start_matches(['=', ' ']))).filter(|it| !it.is_empty())
}

/// The first argument of the call or macro that `expression` is.
pub(super) fn first_argument(expression: &str) -> Option<&str> {
    let inside = expression.split_once('(')?.1.strip_suffix(')')?;
    Some(outer(inside).find(|it| it.1 == ',').map_or(inside, |(at, _)| &inside[..at]).trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expression_ends_where_its_brackets_do() {
        for (code, kind, expected) in [
            ("b[i]).sum()", SiteKind::Bounds, "b[i]"),
            ("self.rows[f(a[0])].len() + 1", SiteKind::Bounds, "self.rows[f(a[0])]"),
            ("a / (b + 1); // why", SiteKind::Division, "a / (b + 1)"),
            ("(a / b) as f32", SiteKind::Division, "(a / b)"),
            ("(a + b) / c;", SiteKind::Division, "(a + b) / c"),
            ("größe.unwrap() + 1", SiteKind::Unwrap, "größe.unwrap()"),
            ("assert!(", SiteKind::Assertion, "assert!"),
            ("}", SiteKind::Deallocation, ""),
        ] {
            assert_eq!(expression(code, kind), expected);
        }
    }

    #[test]
    fn operands_are_named_only_where_there_is_no_doubt() {
        assert_eq!(indexing("pixels[4 * n + 3];"), Some(("pixels", "4 * n + 3")));
        assert_eq!(indexing("grid[x][y]"), None);
        assert_eq!(divisor("total /= parts.len()"), Some("parts.len()"));
        assert_eq!(divisor("(a / b)"), Some("b"));
        assert_eq!(divisor("a / b / c"), None);
        assert_eq!(first_argument("assert!(f(a, b), \"no\")"), Some("f(a, b)"));
    }
}
