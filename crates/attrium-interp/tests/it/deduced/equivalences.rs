//! Equivalences, with constants, existing values and new phis as leaders.

use attrium::{Leader, Result};
use attrium_interp::claims::{Fact, NewPhi, Operand};
use attrium_ir::Type;

use super::Asker;

impl Asker<'_> {
    pub fn equivalences(&mut self) -> Result<()> {
        for row in self.db.equivalences(self.function)? {
            let value = self.ids[&row.value];
            let ty = self.body.type_of(value);
            let leader = match &row.leader {
                Leader::Existing(operand) => self.operand(operand, ty),
                Leader::Phi(phi) => {
                    let incoming = phi
                        .incoming
                        .iter()
                        .map(|(from, input)| (self.block_id(*from), self.operand(input, ty)));
                    let phi =
                        NewPhi { block: self.block_id(phi.block), incoming: incoming.collect() };
                    self.claims.new_phis.push(phi);
                    Operand::NewPhi(self.claims.new_phis.len() - 1)
                }
                other => panic!("no check for {other:?}"),
            };
            let fact = if row.leader_may_be_poison {
                Fact::EqualsUnlessPoison(leader)
            } else {
                Fact::Equals(leader)
            };
            self.claims.at_definition(value, fact);
        }
        Ok(())
    }

    fn operand(&self, operand: &attrium::Operand, ty: &Type) -> Operand {
        match operand {
            attrium::Operand::Value(value) => Operand::Value(self.ids[value]),
            attrium::Operand::Constant(text) => {
                self.constant(text, ty).unwrap_or_else(|| panic!("no check for {text}"))
            }
            other => panic!("no check for {other:?}"),
        }
    }

    fn constant(&self, text: &str, ty: &Type) -> Option<Operand> {
        let address = |name: &str, offset| Some(Operand::Address(self.program.find(name)?, offset));
        if let Some(rest) = text.strip_prefix("getelementptr (i8, ptr @") {
            let (name, offset) = rest.strip_suffix(')')?.split_once(", i64 ")?;
            return address(name, offset.parse().ok()?);
        }
        if let Some(cast) = text.strip_prefix("inttoptr (") {
            return Some(Operand::Bits(cast.split(' ').nth(1)?.parse().ok()?));
        }
        Some(match text {
            "false" | "null" | "zeroinitializer" => Operand::Bits(0),
            "true" => Operand::Bits(1),
            "poison" => Operand::Poison,
            _ if let Some(name) = text.strip_prefix('@') => return address(name, 0),
            _ if matches!(ty, Type::Float(_)) => Operand::Bits(match text.strip_prefix("0x") {
                Some(digits) => u128::from_str_radix(digits, 16).ok()?,
                None => text.parse::<f64>().ok()?.to_bits().into(),
            }),
            _ => Operand::Bits(
                text.parse::<i128>().ok()? as u128
                    & u128::MAX >> 128u32.checked_sub(ty.int_bits()?)?,
            ),
        })
    }
}
