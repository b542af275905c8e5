//! Lowers a function's text straight into a [`Body`], one statement at a time.

mod attachments;
mod builder;
mod calls;
mod control;
mod memory;
mod operands;
mod recovery;
mod scratch;
mod shortcut;
mod values;

use std::sync::Arc;

use attrium_domain::Alignment;
use attrium_syntax::{EMPTY_NAME, Token, TokenKind};
use la_arena::IdxRange;
use text_size::TextRange;

use self::builder::{Builder, Mark, Operation};
use self::scratch::Scratch;
use super::cursor::{Parsed, Parser, Reported};
use super::locals::Meaning;
use super::opcode::Opcode;
use super::{Checked, Lowered, Opening};
use crate::verify::verify;
use crate::{
    Block, BlockId, ControlFlow, Diagnostic, FunctionHeader, Index, Inst, InstFlags, InstId,
    ListRange, LocalName, Op, Resolver, Severity, SourceMap, Spelling, Type, Value, ValueAttrs,
    VerifiedBody,
};

pub(super) fn lower(
    text: &str,
    opening: &Opening,
    resolver: &dyn Resolver,
    map: Option<SourceMap>,
) -> Lowered {
    let mut builder = Builder::read(text, opening, resolver, map, true);
    let mut map = builder.map.take();
    let flow = (!builder.body.blocks.is_empty()).then(|| ControlFlow::new(&builder.body));
    let problems = flow
        .as_ref()
        .map_or(Vec::new(), |flow| verify(&builder.body, flow, &builder.damaged_blocks));
    if !problems.is_empty() {
        // Places are needed so rarely that reading the text again is cheaper than keeping them.
        let map = map.get_or_insert_with(|| source_map(text, resolver));
        for problem in problems {
            let (range, message) = problem.describe(&builder.body, map, text);
            builder.p.checked.diagnostics.push(Diagnostic {
                severity: Severity::Error,
                range,
                message,
            });
        }
    }
    let is_valid = !builder.p.has_errors();
    // Stray text after the closing brace is the start of something else, and leaves the function whole.
    if builder.is_closed {
        let _ = builder.p.finish_item();
    }
    let Builder {
        p: Parser { mut checked, .. }, body, tbaa, scopes, spellings, forward_uses, ..
    } = builder;
    checked.diagnostics.sort_by_key(|diagnostic| diagnostic.range.start());
    let metadata_references = std::mem::take(&mut checked.metadata_references);
    let lowered = Lowered {
        body: flow
            .filter(|_| is_valid)
            .map(|flow| VerifiedBody { body: Arc::new(body.clone()), flow }),
        checked: Arc::new(Checked { metadata_references: metadata_references.clone(), ..checked }),
        tbaa: tbaa.clone(),
        scopes,
        spellings: spellings.clone(),
        map: map.map(Arc::new),
    };
    Scratch { body, spellings, tbaa, metadata_references, forward_uses }.give_back(text.len());
    lowered
}

pub(super) fn source_map(text: &str, resolver: &dyn Resolver) -> SourceMap {
    Builder::read(text, &Opening::default(), resolver, Some(SourceMap::for_text(text)), true)
        .map
        .unwrap_or_default()
}

impl<'a> Builder<'a> {
    fn read(
        text: &'a str,
        opening: &Opening,
        resolver: &'a dyn Resolver,
        map: Option<SourceMap>,
        takes_shortcuts: bool,
    ) -> Self {
        let mut p = Parser::new(text, resolver);
        p.takes_shortcuts = takes_shortcuts;
        let Scratch { mut body, spellings, tbaa, metadata_references, forward_uses } =
            Scratch::take();
        (p.consts.arena, p.checked.metadata_references) =
            (std::mem::take(&mut body.consts), metadata_references);
        let keyword = p.token;
        let read_again;
        let start = if let Some(end) = &opening.clean_end {
            p.resume(end);
            opening.function.as_ref()
        } else {
            read_again = p.function_header().ok();
            read_again.as_ref()
        };
        let start = start.filter(|_| p.expect(TokenKind::LeftBrace).is_ok());
        p.enter_function();
        body.header =
            start.map_or_else(scratch::placeholder_header, |start| Arc::clone(&start.header));
        body.personality = start.and_then(|start| start.personality.flatten());
        let mut builder = Builder {
            p,
            body,
            map,
            spellings,
            forward_uses,
            open_block: None,
            damaged_blocks: Vec::new(),
            flags: InstFlags::empty(),
            align: Alignment::ONE,
            result_attrs: ValueAttrs::NONE,
            tbaa,
            scopes: Vec::new(),
            loop_marks: Vec::new(),
            has_header: start.is_some(),
            has_personality: start.is_none_or(|start| start.personality.is_some()),
            is_closed: false,
        };
        match start {
            Some(start) => builder.define_params(&start.param_names),
            None => builder.skip_broken_header(keyword),
        }
        builder.statements();
        builder.resolve_names();
        builder.drop_shared_loop_marks();
        builder.body.consts = std::mem::take(&mut builder.p.consts.arena);
        builder
    }

    fn header(&self) -> &FunctionHeader {
        &self.body.header
    }

    fn define_params(&mut self, names: &[Option<Token>]) {
        for (index, &name) in (0..).zip(names) {
            if let Some((map, name)) = self.recorded_name(name) {
                map.params.push(name);
            }
            self.spellings.params.push(self.spelling(name));
            self.p.define_local(name, Meaning::Value(Value::Param(index)));
        }
    }

    /// The source map if one is wanted, and the name that is about to be defined.
    #[inline]
    fn recorded_name(&mut self, token: Option<Token>) -> Option<(&mut SourceMap, LocalName)> {
        let spelling = self.spelling(token);
        let map = self.map.as_mut()?;
        Some((
            map,
            LocalName { spelling: spelling.read(self.p.text), range: token.map(Token::range) },
        ))
    }

    #[inline]
    fn spelling(&self, token: Option<Token>) -> Spelling {
        let Some(token) = token else { return Spelling::Implicit(self.p.locals.next_number) };
        let start = token.start() + u32::from(token.kind != TokenKind::Label);
        Spelling::Written(TextRange::at(start.into(), (token.end() - token.start() - 1).into()))
    }

    fn statements(&mut self) {
        loop {
            let first = self.p.token;
            let parsed = match first.kind {
                TokenKind::Label => {
                    self.require_terminator();
                    self.p.bump();
                    self.start_block(Some(first));
                    continue;
                }
                TokenKind::RightBrace | TokenKind::End => break,
                TokenKind::DebugRecord => self.debug_record(),
                TokenKind::Word if self.p.at_use_list_order() => self.p.use_list_order(),
                _ => {
                    self.instruction();
                    continue;
                }
            };
            if parsed.is_err() {
                self.skip_statement(first);
            }
        }
        self.is_closed = self.p.at(TokenKind::RightBrace);
        if self.is_closed {
            self.require_terminator();
            if self.body.blocks.is_empty() && !self.p.has_errors() {
                self.p.error(self.p.token.range(), "a function's body needs at least one block");
            }
            self.p.bump();
        } else {
            let is_explained = matches!(
                self.p.previous.kind,
                TokenKind::UnterminatedString | TokenKind::UnterminatedComment
            );
            if self.has_header && !is_explained {
                self.p
                    .error(self.p.previous.range(), "expected `}` to end the function after this");
            }
            self.end_damaged_block();
        }
    }

    /// `name`, unless it is `%""` or `"":`, which stand for the next number.
    #[inline(always)]
    fn unless_empty(&self, name: Option<Token>) -> Option<Token> {
        name.filter(|&name| {
            name.end() - name.start() != 3 || self.p.local_spelling(name) != EMPTY_NAME
        })
    }

    fn start_block(&mut self, label: Option<Token>) {
        let label = self.unless_empty(label);
        let block = self.current_block();
        if let Some((map, name)) = self.recorded_name(label) {
            map.blocks.insert(block, name);
        }
        self.spellings.blocks.insert(block, self.spelling(label));
        self.p.define_local(label, Meaning::Block(block));
        self.open_block = Some(self.next_inst());
    }

    fn current_block(&self) -> BlockId {
        BlockId::at(self.body.blocks.len())
    }

    fn next_inst(&self) -> InstId {
        InstId::at(self.body.insts.len())
    }

    fn end_block(&mut self) {
        if let Some(start) = self.open_block.take() {
            self.body.blocks.alloc(Block { insts: IdxRange::new(start..self.next_inst()) });
        }
    }

    fn debug_record(&mut self) -> Parsed {
        if self.p.takes_shortcuts && self.printed_debug_record().is_some() {
            return Ok(());
        }
        self.p.bump();
        self.p.expect(TokenKind::LeftParen)?;
        self.p.list(TokenKind::RightParen, Parser::skip_metadata)
    }

    fn mark(&self) -> Mark {
        Mark {
            operands: self.body.operands.len(),
            targets: self.body.targets.len(),
            argument_attrs: self.body.argument_attrs.len(),
            forward_uses: self.forward_uses.len(),
        }
    }

    fn instruction(&mut self) {
        if self.open_block.is_none() {
            self.start_block(None);
        }
        let (first, mark) = (self.p.token, self.mark());
        (self.flags, self.align) = (InstFlags::empty(), Alignment::ONE);
        let printed = if self.p.takes_shortcuts { self.printed_operation(mark) } else { None };
        let parsed = match printed {
            Some(operation) => self.finish_instruction(operation, first, mark),
            None => self.parse_instruction(first, mark),
        };
        if let Err(Reported) = parsed {
            self.recover_instruction(first, mark);
        }
    }

    #[inline(never)]
    fn parse_instruction(&mut self, first: Token, mark: Mark) -> Parsed {
        let name = self.p.eat(TokenKind::Local).then_some(first);
        if name.is_some() {
            self.p.expect(TokenKind::Equal)?;
        }
        if !self.p.at(TokenKind::Word) {
            return Err(if name.is_none() {
                self.p.unexpected("an instruction")
            } else {
                self.p.expected("an instruction")
            });
        }
        let Some(opcode) = Opcode::from_keyword(self.p.word()) else {
            return self.unknown_instruction(first, name, mark);
        };
        let (unknown_types, diagnostics) = (self.p.unknown_types, self.p.checked.diagnostics.len());
        let keyword = self.p.bump();
        let operation = self.operation(opcode, keyword);
        if self.p.unknown_types != unknown_types && !opcode.takes_any_type() {
            self.withdraw_instruction(keyword, mark, diagnostics);
            return self.unknown_operands(first, name, mark);
        }
        let Some((op, ty)) = operation? else {
            return self.skip_attachments();
        };
        let operation = Operation { name, op, ty, is_terminator: opcode.is_terminator() };
        self.finish_instruction(operation, first, mark)
    }

    #[inline(always)]
    fn finish_instruction(&mut self, operation: Operation, first: Token, mark: Mark) -> Parsed {
        let Operation { name, op, ty, is_terminator } = operation;
        let operands_end = self.body.operands.len();
        let range = self.map.is_some().then(|| self.instruction_range(first));
        let is_printed = self.p.takes_shortcuts && self.p.at(TokenKind::Comma);
        let printed_location = if is_printed { self.printed_attachments() } else { None };
        let has_more = op.call().is_some()
            || self.p.at(TokenKind::Comma)
            || self.p.previous.kind == TokenKind::Comma;
        let debug_location = if has_more { self.attachments(op, &ty)? } else { None };
        if name.is_some() && matches!(ty, Type::Void) {
            return Err(self.p.error(first.range(), "this instruction has no result to name"));
        }
        let inst = self.push_inst(op, ty, name, mark, operands_end);
        if let (Some(map), Some(range)) = (&mut self.map, range) {
            map.insts.insert(inst, range);
            if let Some(number) = debug_location.or(printed_location) {
                map.debug_locations.insert(inst, number);
            }
        }
        if is_terminator {
            self.end_block();
        }
        Ok(())
    }

    /// An instruction that ends in a list has consumed the comma before its attachments.
    fn instruction_range(&self, first: Token) -> TextRange {
        let range = self.p.range_from(first);
        let text = self.p.text[range].trim_end_matches(',').trim_end();
        TextRange::at(range.start(), (text.len() as u32).into())
    }

    #[inline(always)]
    fn push_inst(
        &mut self,
        op: Op,
        ty: Type,
        name: Option<Token>,
        mark: Mark,
        operands_end: usize,
    ) -> InstId {
        let inst = self.next_inst();
        if !matches!(ty, Type::Void) {
            let name = self.unless_empty(name);
            if let Some((map, name)) = self.recorded_name(name) {
                map.results.insert(inst, name);
            }
            self.spellings.results.insert(inst, self.spelling(name));
            self.p.define_local(name, Meaning::Value(Value::Inst(inst)));
        }
        self.body.insts.alloc(Inst {
            op,
            flags: self.flags,
            align: std::mem::take(&mut self.align),
            ty,
            block: self.current_block(),
            operands: ListRange { start: mark.operands as u32, end: operands_end as u32 },
            targets: ListRange { start: mark.targets as u32, end: self.body.targets.len() as u32 },
        })
    }

    /// Reads what follows the keyword, and gives the operation with its result's type. `None` is debug information.
    fn operation(&mut self, opcode: Opcode, keyword: Token) -> Parsed<Option<(Op, Type)>> {
        let parsed = match opcode {
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => return self.call(opcode, keyword),
            Opcode::Binary(op) => self.binary(op),
            Opcode::Cast(op) => self.cast(op, keyword),
            Opcode::FNeg => self.fneg(),
            Opcode::ICmp => self.icmp(),
            Opcode::FCmp => self.fcmp(),
            Opcode::Select => self.select(),
            Opcode::Freeze => self.typed_operand().map(|(ty, _)| (Op::Freeze, ty)),
            Opcode::Phi => self.phi(),
            Opcode::ExtractElement => self.extract_element(),
            Opcode::InsertElement => self.insert_element(),
            Opcode::ShuffleVector => self.shuffle_vector(),
            Opcode::ExtractValue => self.extract_value(),
            Opcode::InsertValue => self.insert_value(),
            Opcode::GetElementPtr => self.gep(keyword),
            Opcode::Alloca => self.alloca(),
            Opcode::Load => self.load(),
            Opcode::Store => self.store(),
            Opcode::CmpXchg => self.cmpxchg(),
            Opcode::AtomicRmw => self.atomic_rmw(),
            Opcode::Fence => self.fence(),
            Opcode::VaArg => self.va_arg(),
            Opcode::LandingPad => self.landing_pad(keyword),
            Opcode::CatchPad => self.funclet_pad(Op::CatchPad),
            Opcode::CleanupPad => self.funclet_pad(Op::CleanupPad),
            Opcode::CatchSwitch => self.catch_switch(),
            Opcode::Ret => self.ret().map(no_result),
            Opcode::Br => self.branch().map(no_result),
            Opcode::Switch => self.switch().map(no_result),
            Opcode::IndirectBr => self.indirect_branch().map(no_result),
            Opcode::Resume => self.typed_operand().map(|_| no_result(Op::Resume)),
            Opcode::CatchRet => self.catch_return().map(no_result),
            Opcode::CleanupRet => self.cleanup_return().map(no_result),
            Opcode::Unreachable => Ok(no_result(Op::Unreachable)),
        };
        parsed.map(Some)
    }
}

fn no_result(op: Op) -> (Op, Type) {
    (op, Type::Void)
}
