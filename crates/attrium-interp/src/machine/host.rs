//! The world around a module: its globals' first contents, and the inputs that it is called with.

use attrium_ir::domain::{Access, Location};
use attrium_ir::{Linkage, SymbolKind, Type};
use fastrand::Rng;

use super::call::Site;
use super::float;
use super::integer::mask;
use super::memory::width;
use super::objects::{Byte, Storage, pointer_in};
use super::value::{Datum, Scalar};
use super::{LangRef, Machine, Stop};

/// A node is two pointers to nodes, two `i32`s and a pointer to a function.
pub const NODE_SIZE: usize = 32;

impl<'a> Machine<'a> {
    /// Gives each symbol an object, and makes the nodes that serve as inputs.
    pub(super) fn set_up(&mut self) -> Result<(), Stop> {
        self.allocate_symbols()?;
        self.resolve_aliases()?;
        self.initialize_variables()?;
        if self.is_open {
            let mut rng = self.rng.fork();
            for _ in 0..3 {
                let node = self.new_node(&mut rng, self.nodes.last().copied())?;
                self.nodes.push(node);
            }
        }
        Ok(())
    }

    fn allocate_symbols(&mut self) -> Result<(), Stop> {
        for (id, symbol) in self.program.symbols() {
            let object = match &symbol.header.kind {
                _ if symbol.header.linkage == Linkage::ExternWeak && self.rng.bool() => {
                    Scalar::new(0)
                }
                SymbolKind::Function(_) => self.allocate(0, Storage::Code(Some(id)))?,
                SymbolKind::Variable(variable) => {
                    let storage =
                        if variable.is_constant { Storage::Constant } else { Storage::Global };
                    let mut object = self.allocate(variable.size.unwrap_or(0).into(), storage)?;
                    if variable.align.bytes() > 1 {
                        object = self.realign(object, variable.align.bytes())?;
                    }
                    if symbol.header.linkage != Linkage::Local {
                        self.visible_globals.push(object.provenance.object);
                    }
                    object
                }
                SymbolKind::Alias(_) => continue,
                SymbolKind::IFunc => return Err(Stop::Unsupported),
            };
            self.symbols[id.0 as usize] = object.provenance.object;
        }
        Ok(())
    }

    fn resolve_aliases(&mut self) -> Result<(), Stop> {
        for (id, symbol) in self.program.symbols() {
            if let SymbolKind::Alias(alias) = &symbol.header.kind {
                let object = alias
                    .target
                    .map(|target| self.symbols[target.0 as usize])
                    .filter(|&object| object != 0);
                self.symbols[id.0 as usize] = object.ok_or(Stop::Unsupported)?;
                if symbol.header.linkage != Linkage::Local {
                    self.visible_globals.extend(object);
                }
            }
        }
        Ok(())
    }

    fn initialize_variables(&mut self) -> Result<(), Stop> {
        for (id, symbol) in self.program.symbols() {
            if !matches!(symbol.header.kind, SymbolKind::Variable(_)) {
                continue;
            }
            let object = usize::from(self.symbols[id.0 as usize]);
            let mut bytes = std::mem::take(&mut self.objects[object].bytes);
            match &symbol.initializer {
                Some(initializer) => {
                    let contents =
                        self.constant(&|id| &initializer.consts[id], initializer.root)?;
                    self.encode(&mut bytes, &initializer.consts[initializer.root].0, &contents)?;
                }
                None => bytes.fill(Byte::of(Scalar::new(self.rng.u8(..2).into()), 0)),
            }
            self.objects[object].bytes = bytes;
        }
        Ok(())
    }

    /// A node on the heap, which points to `next` or to itself.
    pub(super) fn new_node(&mut self, rng: &mut Rng, next: Option<Scalar>) -> Result<Scalar, Stop> {
        let node = self.allocate(NODE_SIZE as u128, Storage::Heap)?;
        let node =
            self.realign(node, *rng.choice(&[1, 2, 4, 8, 8, 8, 16, 16]).expect("not empty"))?;
        let handler = rng.choice(self.program.handlers()).filter(|_| rng.bool());
        let code = match handler {
            Some(&symbol) => self.address_of(symbol, 0),
            None => self.allocate(0, Storage::Code(None))?,
        };
        let links = [(); 2].map(|()| match rng.u8(..12) {
            0 => Scalar::new(0),
            1 => node,
            _ => next.unwrap_or(node),
        });
        let numbers = [(); 2].map(|()| Scalar::new(self.integer_from(rng, 32)));
        let fields = [(links[0], 8), (links[1], 8), (numbers[0], 4), (numbers[1], 4), (code, 8)];
        let bytes = fields
            .into_iter()
            .flat_map(|(field, size)| (0..size).map(move |index| Byte::of(field, index)));
        self.object_mut(node.provenance).bytes = bytes.collect();
        Ok(node)
    }

    /// Changes an integer in a global that other modules can name. No call in this thread has done it.
    pub(super) fn let_another_thread_write(&mut self) {
        let mut params = self.stack.iter().flat_map(|call| &call.params);
        if params.any(|param| param.exclusive.is_some()) {
            return;
        }
        let value = self.choose().u8(..);
        for &global in &self.visible_globals {
            let object = &mut self.objects[usize::from(global)];
            let integer = object.bytes.iter_mut().find(|byte| byte.provenance.object == 0);
            if let (Storage::Global, Some(byte)) = (object.storage, integer) {
                byte.value = value;
            }
        }
    }

    /// Changes inaccessible memory, and in LLVM 23 may free a block that the program has let out. All of it happens
    /// before the calls in progress return, so it counts as theirs.
    pub(super) fn let_another_thread_call_the_library(&mut self) -> Result<(), Stop> {
        self.world.add(1u8);
        self.observe_hidden(Location::Inaccessible, Access::all());
        let globals = self.visible_globals.iter().map(|&global| &self.objects[usize::from(global)]);
        let published = globals.flat_map(|object| object.bytes.chunks(8)).filter_map(pointer_in);
        let block = published.chain(self.kept.iter().copied()).find(|&pointer| {
            let object = self.object(pointer.provenance);
            object.storage == Storage::Heap && object.is_live && self.offset(pointer) == 0
        });
        let frees = self.langref == LangRef::Llvm23 && self.choose().bool();
        block.filter(|_| frees).map_or(Ok(()), |block| self.free(block))
    }

    /// Calls a function with random arguments. Its pointers are null or among `nodes`.
    pub(super) fn call_from_outside(
        &mut self,
        callee: Scalar,
        nodes: &[Scalar],
        rng: &mut Rng,
    ) -> Result<Datum, Stop> {
        let Storage::Code(Some(symbol)) = self.object(callee.provenance).storage else {
            return Err(Stop::Unsupported);
        };
        let header = self.program.symbol(symbol).function().ok_or(Stop::Unsupported)?;
        let mut arguments = Vec::new();
        for (index, ty) in header.ty.params.iter().enumerate() {
            let argument = match ty {
                // Only the first call may get these: LLVM may merge calls of unknown code.
                _ if self.calls == 0 && self.is_open && rng.u8(..50) == 0 => {
                    *rng.choice(&[Scalar::UNDEF, Scalar::POISON]).expect("not empty")
                }
                Type::Ptr(_) => rng
                    .choice(nodes)
                    .copied()
                    .filter(|_| rng.u8(..8) != 0)
                    .unwrap_or(Scalar::new(0)),
                Type::Float(_) => {
                    let sign = u64::from(rng.bool()) << 63;
                    Scalar::new((rng.choice(float::SAMPLES).unwrap_or(0.0).to_bits() | sign).into())
                }
                // Generated functions recurse only while their last argument is small.
                Type::Int(32) if index + 1 == header.ty.params.len() && rng.u8(..3) == 0 => {
                    Scalar::new(rng.u128(..4))
                }
                _ => Scalar::new(self.integer_from(rng, width(ty)?)),
            };
            width(ty)?;
            arguments.push((ty, argument.into()));
        }
        self.call(callee, Site::outside(&header.ty.result, arguments))
    }

    pub(super) fn any_integer(&mut self, width: u32) -> u128 {
        let mut rng = self.choose().fork();
        self.integer_from(&mut rng, width)
    }

    /// Most often a number that is small, at a boundary, or next to one in the program's text.
    pub(super) fn integer_from(&self, rng: &mut Rng, width: u32) -> u128 {
        let near = match rng.u8(..10) {
            0..=1 => rng.u128(..4),
            2..=6 => rng.choice(self.program.numbers()).copied().unwrap_or(0),
            7 => 1 << (width - 1),
            _ => rng.u128(..),
        };
        near.wrapping_add_signed(*rng.choice(&[0, 0, 1, -1]).expect("not empty")) & mask(width)
    }
}
