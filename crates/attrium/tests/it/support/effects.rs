//! Effects with their chains and sites, as text.

use attrium::{Effect, EffectSite, Function, Instruction, Result, Snapshot};

fn place(db: &Snapshot, instruction: Instruction) -> Result<String> {
    let index = db.instructions(instruction.function())?.iter().position(|&it| it == instruction);
    Ok(format!("{}#{}", db.function_name(instruction.function())?, index.unwrap()))
}

fn site(db: &Snapshot, site: EffectSite) -> Result<String> {
    let at = site.instruction.map(|it| place(db, it)).transpose()?.unwrap_or_default();
    let callee = site.callee.map(|it| db.function_name(it)).transpose()?;
    Ok(format!("{} {at} {}", site.kind, callee.map(|it| it.to_string()).unwrap_or_default()))
}

pub fn chain(db: &Snapshot, function: Function, effect: Effect) -> Result<String> {
    let Some(chain) = db.explain_effect(function, effect)? else { return Ok("never".into()) };
    let mut text = chain.verdict.to_string();
    for &call in &chain.calls {
        text += &format!(
            " {}{}",
            place(db, call)?,
            if chain.guesses.contains(&call) { "?" } else { "" }
        );
    }
    Ok(format!("{text}: {}", chain.site.kind))
}

/// Every answer about the effects of one function.
pub fn listing(db: &Snapshot, function: Function) -> Result<String> {
    let (effects, mut text) = (db.effects(function)?, String::new());
    for &effect in Effect::ALL {
        let chain = chain(db, function, effect)?;
        assert!(chain.starts_with(effects.get(effect).keyword()), "{effects:?} but {chain}");
        text += &format!("{effect}: {chain}\n");
    }
    for found in db.effect_sites(&[function])? {
        text += &format!("{} {}\n", found.effect, site(db, found)?.trim_end());
    }
    Ok(text)
}
