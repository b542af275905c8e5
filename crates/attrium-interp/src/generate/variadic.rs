//! Variadic functions, which take a pointer from their list in each way that front ends spell, and then use it.

use std::fmt::Write;

use super::builder::Builder;
use super::{Feature, Kind};

const INTRINSICS: &str = "declare void @llvm.va_start.p0(ptr)\n\
    declare void @llvm.va_end.p0(ptr)\n\
    declare void @llvm.va_copy.p0.p0(ptr, ptr)";

impl Builder<'_> {
    pub fn variadic_call(&mut self) {
        self.need(INTRINSICS);
        let label = self.label();
        let name = format!("@idle.variadic{}.{label}", self.index);
        let (linkage, mut body) = (self.one_of(&["", "internal "]), self.taker());
        for level in 0..self.rng.u32(..3) {
            body = self.handed_to(&format!("{name}.{level}"), &body);
        }
        self.need(&format!(
            "define {linkage}ptr {name}(ptr %fixed, ...) {{\n  %list = alloca ptr\n  \
             call void @llvm.va_start.p0(ptr %list)\n{body}  \
             call void @llvm.va_end.p0(ptr %list)\n  ret ptr %result\n}}"
        ));
        let [fixed, first, second] = [(); 3].map(|()| self.value(Kind::Node));
        let call = format!("call ptr (ptr, ...) {name}(ptr {fixed}, ptr {first}, ptr {second})");
        let result = self.temporary(call);
        if self.chance(40) {
            self.offer(Kind::Node, &result);
        }
    }

    /// Lines that take `%taken` from `%list`, use it, and define `%result`.
    fn taker(&mut self) -> String {
        let mut text = String::new();
        let mut list = "%list";
        if self.chance(20) {
            text += "  %copy = alloca ptr\n  call void @llvm.va_copy.p0.p0(ptr %copy, ptr %list)\n";
            list = "%copy";
        }
        if self.chance(30) {
            let _ = writeln!(text, "  %skipped = va_arg ptr {list}, ptr");
        }
        let is_integer = self.chance(20);
        let (name, ty) = if is_integer { ("%number", "i64") } else { ("%taken", "ptr") };
        let _ = match self.chance(50) {
            true => writeln!(text, "  {name} = va_arg ptr {list}, {ty}"),
            false => writeln!(
                text,
                "  %area = load ptr, ptr {list}\n  %rest = getelementptr inbounds i8, ptr %area, i64 8\n  \
                 store ptr %rest, ptr {list}\n  {name} = load {ty}, ptr %area"
            ),
        };
        if is_integer {
            text += "  %taken = inttoptr i64 %number to ptr\n";
        }
        let kept = self.global(Kind::Slot);
        let _ = match self.rng.u32(..9) {
            0..=1 => {
                writeln!(text, "  %read = load ptr, ptr %taken\n  store ptr %read, ptr %fixed")
            }
            2 => writeln!(text, "  store ptr %fixed, ptr %taken"),
            3 => writeln!(text, "  store ptr %taken, ptr {kept}"),
            4 => writeln!(text, "  store ptr %taken, ptr %fixed"),
            5 => {
                writeln!(text, "  %same = icmp eq ptr %taken, %fixed\n  store i1 %same, ptr {}", {
                    self.global(Kind::Cell)
                })
            }
            6 if self.has(Feature::Frees) => {
                self.need("declare void @free(ptr)");
                writeln!(text, "  call void @free(ptr %taken)")
            }
            _ => Ok(()),
        };
        let result = self.one_of(&["%taken", "%fixed", "%fixed"]);
        text + &format!("  %result = getelementptr i8, ptr {result}, i64 0\n")
    }

    /// Moves `body` into a function that is passed the list, or the area in its place, and gives the call.
    fn handed_to(&mut self, name: &str, body: &str) -> String {
        let (param, entry, before, argument) = match self.chance(60) {
            true => ("%list", "", "", "%list"),
            false => (
                "%passed",
                "  %list = alloca ptr\n  store ptr %passed, ptr %list\n",
                "  %place = load ptr, ptr %list\n",
                "%place",
            ),
        };
        self.need(&format!(
            "define internal ptr {name}(ptr %fixed, ptr {param}) {{\n{entry}{body}  ret ptr %result\n}}"
        ));
        format!("{before}  %result = call ptr {name}(ptr %fixed, ptr {argument})\n")
    }
}
