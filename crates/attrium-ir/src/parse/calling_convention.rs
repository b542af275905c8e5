//! Calling conventions, by LLVM's numbers for them.

use super::cursor::{Parsed, Parser};

impl Parser<'_> {
    pub fn calling_convention(&mut self) -> Parsed<u16> {
        let word = self.word();
        if self.eat_word("cc") {
            return self.unsigned();
        }
        if self.eat_word("riscv_vls_cc") {
            // The numbers count up from a vector length of 32.
            let length: u32 = if self.at(attrium_syntax::TokenKind::LeftParen) {
                self.parenthesized(Self::unsigned)?
            } else {
                128
            };
            return Ok(107 + length.trailing_zeros() as u16);
        }
        let number = named(word).or_else(|| word.strip_prefix("cc")?.parse().ok());
        if number.is_some() {
            self.bump();
        }
        Ok(number.unwrap_or(0))
    }
}

fn named(word: &str) -> Option<u16> {
    Some(match word {
        "ccc" => 0,
        "fastcc" => 8,
        "coldcc" => 9,
        "ghccc" => 10,
        "webkit_jscc" => 12,
        "anyregcc" => 13,
        "preserve_mostcc" => 14,
        "preserve_allcc" => 15,
        "swiftcc" => 16,
        "cxx_fast_tlscc" => 17,
        "tailcc" => 18,
        "cfguard_checkcc" => 19,
        "swifttailcc" => 20,
        "preserve_nonecc" => 21,
        "x86_stdcallcc" => 64,
        "x86_fastcallcc" => 65,
        "arm_apcscc" => 66,
        "arm_aapcscc" => 67,
        "arm_aapcs_vfpcc" => 68,
        "msp430_intrcc" => 69,
        "x86_thiscallcc" => 70,
        "ptx_kernel" => 71,
        "ptx_device" => 72,
        "spir_func" => 75,
        "spir_kernel" => 76,
        "intel_ocl_bicc" => 77,
        "x86_64_sysvcc" => 78,
        "win64cc" => 79,
        "x86_vectorcallcc" => 80,
        "hhvmcc" => 81,
        "hhvm_ccc" => 82,
        "x86_intrcc" => 83,
        "avr_intrcc" => 84,
        "avr_signalcc" => 85,
        "amdgpu_vs" => 87,
        "amdgpu_gs" => 88,
        "amdgpu_ps" => 89,
        "amdgpu_cs" => 90,
        "amdgpu_kernel" => 91,
        "x86_regcallcc" => 92,
        "amdgpu_hs" => 93,
        "amdgpu_ls" => 95,
        "amdgpu_es" => 96,
        "aarch64_vector_pcs" => 97,
        "aarch64_sve_vector_pcs" => 98,
        "amdgpu_gfx" => 100,
        "aarch64_sme_preservemost_from_x0" => 102,
        "aarch64_sme_preservemost_from_x2" => 103,
        "amdgpu_cs_chain" => 104,
        "amdgpu_cs_chain_preserve" => 105,
        "m68k_rtdcc" => 106,
        "graalcc" => 107,
        "riscv_vector_cc" => 110,
        "aarch64_sme_preservemost_from_x1" => 111,
        "amdgpu_gfx_whole_wave" => 124,
        "cheriot_compartmentcallcc" => 125,
        "cheriot_compartmentcalleecc" => 126,
        "cheriot_librarycallcc" => 127,
        _ => return None,
    })
}
