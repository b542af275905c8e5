//! What precedes a function's body, a variable's initializer or the end of an alias.

use std::sync::Arc;

use attrium_domain::Alignment;
use attrium_syntax::{Lexer, Token, TokenKind};
use smallvec::SmallVec;
use smol_str::SmolStr;
use text_size::{TextRange, TextSize};

use super::attributes::ValuePlace;
use super::cursor::{Parsed, Parser};
use super::function_attributes::AttrPlace;
use crate::{
    Alias, Callback, Const, FunctionFlags, FunctionHeader, FunctionType, GlobalVariable, Linkage,
    MetadataNode, MetadataOperand, SymbolHeader, SymbolId, SymbolKind, Type, ValueAttrs,
};

/// Where a function's attributes are written, so that they can be rewritten.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeaderSyntax {
    pub result: AttrListSyntax,
    pub params: Vec<AttrListSyntax>,
    pub function: AttrListSyntax,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AttrListSyntax {
    /// Each attribute with its arguments. A `#N` counts as one.
    pub attrs: Vec<TextRange>,
    /// The end of the last attribute, or of the token before where the first would be.
    pub end: TextSize,
}

/// A function's header, and what its body needs of it.
#[derive(Debug)]
pub(super) struct FunctionStart {
    pub symbol: SymbolHeader,
    pub header: Arc<FunctionHeader>,
    pub param_names: Vec<Option<Token>>,
    /// The inner option is `None` for a personality that is not a symbol.
    pub personality: Option<Option<SymbolId>>,
    /// Only if the parser records attribute ranges.
    pub syntax: Option<Box<HeaderSyntax>>,
}

/// The keywords that may open any symbol.
struct Prefix {
    linkage: Linkage,
    /// `external` or `extern_weak` is written.
    is_declaration: bool,
    dso_local: bool,
    unnamed_addr: bool,
    thread_local: bool,
}

impl Prefix {
    fn finish(self, address_space: u32, is_definition: bool, kind: SymbolKind) -> SymbolHeader {
        let Prefix { linkage, dso_local, unnamed_addr, .. } = self;
        SymbolHeader { linkage, dso_local, unnamed_addr, address_space, is_definition, kind }
    }
}

#[derive(Default)]
struct Parameters {
    types: SmallVec<[Type; 8]>,
    attrs: SmallVec<[ValueAttrs; 8]>,
    names: Vec<Option<Token>>,
    variadic: bool,
}

impl Parser<'_> {
    fn prefix(&mut self) -> Parsed<Prefix> {
        let written = match self.word() {
            "private" | "internal" => Some(Linkage::Local),
            "linkonce_odr" | "weak_odr" => Some(Linkage::Odr),
            "available_externally" => Some(Linkage::AvailableExternally),
            "weak" | "linkonce" | "common" | "appending" => Some(Linkage::Weak),
            "extern_weak" => Some(Linkage::ExternWeak),
            "external" => Some(Linkage::External),
            _ => None,
        };
        if written.is_some() {
            self.bump();
        }
        let linkage = written.unwrap_or(Linkage::External);
        let mut prefix = Prefix {
            linkage,
            is_declaration: matches!(written, Some(Linkage::External | Linkage::ExternWeak)),
            dso_local: linkage == Linkage::Local,
            unnamed_addr: false,
            thread_local: false,
        };
        loop {
            match self.word() {
                "dso_local" => prefix.dso_local = true,
                "hidden" | "protected" => prefix.dso_local |= linkage != Linkage::ExternWeak,
                "unnamed_addr" | "local_unnamed_addr" => prefix.unnamed_addr = true,
                "dso_preemptable" | "default" | "dllimport" | "dllexport" => {}
                "thread_local" => prefix.thread_local = true,
                _ => return Ok(prefix),
            }
            if self.bump().text(self.text) == "thread_local" {
                self.skip_parentheses()?;
            }
        }
    }

    fn take_attribute_list(&mut self) -> Option<AttrListSyntax> {
        let attrs = std::mem::take(self.attribute_ranges.as_mut()?);
        Some(AttrListSyntax { attrs, end: self.previous.end().into() })
    }

    /// From `define` or `declare` up to the body's `{`, or to the end of a declaration.
    pub fn function_header(&mut self) -> Parsed<FunctionStart> {
        let keyword = self.bump();
        let is_definition = keyword.text(self.text) == "define";
        let mut callbacks = Vec::new();
        if !is_definition {
            self.function_attachments(&mut callbacks)?;
        }
        let mut prefix = self.function_prefix(is_definition)?;
        let calling_convention = self.calling_convention()?;

        let first = self.token;
        let mut result_attrs = self.value_attrs(ValuePlace::Result)?;
        let mut syntax = HeaderSyntax {
            result: self.take_attribute_list().unwrap_or_default(),
            ..HeaderSyntax::default()
        };
        let result = self.any_type()?;
        if matches!(result, Type::Function(_) | Type::Label | Type::Metadata) {
            return Err(self.error(self.range_from(first), "a function cannot return this type"));
        }
        self.fit_attrs(&mut result_attrs, &result, first)?;
        self.expect(TokenKind::Global)?;

        let Parameters { types, attrs: params, names: param_names, variadic } =
            self.parameters(&mut syntax)?;

        prefix.unnamed_addr |= self.eat_word("unnamed_addr") || self.eat_word("local_unnamed_addr");
        let address_space = self.address_space()?.unwrap_or_else(|| self.layout().program_space);
        let mut attrs = self.function_attrs(AttrPlace::Function)?;
        // Where null is not address 0, an access rules out neither.
        if !self.layout().has_zero_nulls(&Type::Ptr(0)) {
            attrs.flags |= FunctionFlags::NULL_POINTER_IS_VALID;
        }
        syntax.function = self.take_attribute_list().unwrap_or_default();

        let (personality, has_prologue) = self.function_properties()?;
        if is_definition {
            self.function_attachments(&mut callbacks)?;
        }
        let header = Arc::new(FunctionHeader {
            ty: FunctionType { result, params: types.into_iter().collect(), variadic },
            calling_convention,
            attrs,
            result: result_attrs,
            params: params.into_iter().collect(),
            callbacks: callbacks.into(),
            has_prologue,
        });
        let symbol =
            prefix.finish(address_space, is_definition, SymbolKind::Function(Arc::clone(&header)));
        let syntax = self.attribute_ranges.is_some().then(|| Box::new(syntax));
        Ok(FunctionStart { symbol, header, param_names, personality, syntax })
    }

    fn function_prefix(&mut self, is_definition: bool) -> Parsed<Prefix> {
        let range = self.token.range();
        let prefix = self.prefix()?;
        match (is_definition, prefix.linkage) {
            (true, Linkage::ExternWeak) => {
                Err(self.error(range, "a definition cannot be `extern_weak`"))
            }
            (true, _) | (false, Linkage::External | Linkage::ExternWeak) => Ok(prefix),
            (false, _) => Err(self.error(range, "a declaration cannot have this linkage")),
        }
    }

    fn parameters(&mut self, syntax: &mut HeaderSyntax) -> Parsed<Parameters> {
        let mut all = Parameters::default();
        self.expect(TokenKind::LeftParen)?;
        self.list(TokenKind::RightParen, |p| {
            if p.eat_final_ellipsis(&mut all.variadic)? {
                return Ok(());
            }
            let first = p.token;
            let ty = p.ty()?;
            let mut attrs = p.value_attrs(ValuePlace::Parameter)?;
            p.fit_attrs(&mut attrs, &ty, first)?;
            syntax.params.extend(p.take_attribute_list());
            all.names.push(p.at(TokenKind::Local).then(|| p.bump()));
            all.types.push(ty);
            all.attrs.push(attrs);
            Ok(())
        })?;
        Ok(all)
    }

    /// What follows the attributes. Gives [`FunctionStart::personality`], and whether there is prologue data.
    fn function_properties(&mut self) -> Parsed<(Option<Option<SymbolId>>, bool)> {
        let (mut personality, mut has_prologue) = (None, false);
        loop {
            if self.eat_word("personality") {
                personality = Some(self.typed_constant()?.1.as_symbol());
            } else if let word @ ("prefix" | "prologue") = self.word() {
                self.bump();
                self.typed_constant()?;
                has_prologue |= word == "prologue";
            } else if !self.symbol_property()? {
                return Ok((personality, has_prologue));
            }
        }
    }

    /// One of the properties that no analysis reads, if one comes next.
    fn symbol_property(&mut self) -> Parsed<bool> {
        match self.word() {
            "section" | "partition" | "gc" | "code_model" => {
                self.bump();
                self.string()?;
            }
            "align" | "prefalign" => {
                self.bump();
                self.alignment()?;
            }
            "comdat" => {
                let mut token = self.bump();
                let name = if self.at(TokenKind::LeftParen) {
                    token = self.parenthesized(|p| p.expect(TokenKind::Comdat))?;
                    Some(token)
                } else {
                    Lexer::new(self.text).find(|token| token.kind == TokenKind::Global)
                };
                self.checked.comdat =
                    name.map(|name| (SmolStr::new(self.name(name)), token.range()));
            }
            "no_sanitize_address"
            | "no_sanitize_hwaddress"
            | "sanitize_memtag"
            | "sanitize_address_dyninit" => {
                self.bump();
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn function_attachments(&mut self, callbacks: &mut Vec<Callback>) -> Parsed {
        while self.at(TokenKind::MetadataName) {
            if self.bump().text(self.text) != "!callback" {
                self.skip_metadata()?;
            } else if let Some(list) = self.attached_node()? {
                let encodings =
                    list.operands.iter().filter_map(|(_, operand)| self.resolve_node(operand));
                callbacks.extend(encodings.filter_map(|encoding| callback(&encoding)));
            }
        }
        Ok(())
    }

    /// From `@name =` up to the initializer, or through the aliasee. Also gives the type of what the symbol holds.
    pub fn global_header(&mut self) -> Parsed<(SymbolHeader, Type)> {
        self.expect(TokenKind::Global)?;
        self.expect(TokenKind::Equal)?;
        let mut prefix = self.prefix()?;
        if let word @ ("alias" | "ifunc") = self.word() {
            self.bump();
            let ty = self.any_type()?;
            self.expect(TokenKind::Comma)?;
            let (pointer, target) = match self.at_type() {
                true => self.typed_constant().map(|(ty, target)| (Some(ty), target))?,
                false => self.expression()?,
            };
            let target = target.as_symbol();
            let kind = if word == "alias" {
                SymbolKind::Alias(Alias { target })
            } else {
                SymbolKind::IFunc
            };
            let space = if let Some(Type::Ptr(space)) = pointer { space } else { 0 };
            return Ok((prefix.finish(space, true, kind), ty));
        }
        let space = self.address_space()?.unwrap_or(0);
        let externally_initialized = self.eat_word("externally_initialized");
        let is_constant = self.eat_word("constant");
        if !is_constant && !self.eat_word("global") {
            return Err(self.expected("`global`, `constant`, `alias` or `ifunc`"));
        }
        let ty = self.ty()?;
        let (thread_local, is_definition) = (prefix.thread_local, !prefix.is_declaration);
        // Such a symbol is a number that the linker picks, so like a weak one it may be null or point to nothing.
        if !is_definition && self.text.contains("!absolute_symbol") {
            prefix.linkage = Linkage::ExternWeak;
        }
        let variable = GlobalVariable {
            is_constant,
            thread_local,
            externally_initialized,
            size: self.layout().size(&ty),
            align: written_alignment(&self.text[self.token.start() as usize..]),
        };
        Ok((prefix.finish(space, is_definition, SymbolKind::Variable(variable)), ty))
    }

    /// A whole variable, alias or ifunc. Gives the initializer, if it has one.
    pub fn global(&mut self) -> Parsed<Option<(Type, Const)>> {
        let (header, ty) = self.global_header()?;
        let has_initializer =
            header.is_definition && matches!(header.kind, SymbolKind::Variable(_));
        let initializer = if has_initializer { Some(self.constant(&ty)?) } else { None };
        while self.eat(TokenKind::Comma) {
            if self.eat(TokenKind::MetadataName) {
                self.skip_metadata()?;
            } else if !self.symbol_property()? {
                let word = self.expect(TokenKind::Word)?;
                self.warn(word.range(), "unknown property of a global".into());
                self.skip_parentheses()?;
                let _ = self.eat(TokenKind::String) || self.eat(TokenKind::Integer);
            }
        }
        if !self.at(TokenKind::Word) || !self.starts_line() {
            self.function_attrs(AttrPlace::Function)?;
        }
        Ok(initializer.map(|constant| (ty, constant)))
    }
}

/// The last `, align N` in what follows a variable's type. No constant has that word, so the initializer need
/// not be parsed.
fn written_alignment(rest: &str) -> Alignment {
    let (mut found, mut previous) = (Alignment::ONE, ["", ""]);
    for spelling in Lexer::new(rest).map(|token| token.text(rest)) {
        if previous == [",", "align"] {
            let bytes = spelling.parse().ok().filter(|bytes: &u64| bytes.is_power_of_two());
            found = bytes.map_or(Alignment::ONE, Alignment::of_bytes);
        }
        previous = [previous[1], spelling];
    }
    found
}

/// `!{i64 callee, i64 argument..., i1 forwards_variadic}`, where an unknown argument is -1.
fn callback(encoding: &MetadataNode) -> Option<Callback> {
    let number = |(_, operand): &(_, MetadataOperand)| match operand {
        MetadataOperand::Int(int) => u32::try_from(int.to_u64()?).ok(),
        _ => None,
    };
    let [callee, payload @ .., variadic] = &*encoding.operands else { return None };
    let payload = payload.iter().map(number).collect();
    Some(Callback { callee: number(callee)?, payload, forwards_variadic: number(variadic)? != 0 })
}
