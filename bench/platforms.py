"""Targets whose programs can run on this machine: natively, or under qemu-user."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PICOLIBC = Path("/usr/lib/picolibc")
CLANG = "clang-22"


@dataclass(frozen=True)
class Platform:
    flags: str = ""  # For clang.
    gcc: str = ""  # The cross gcc and its flags, which know where the libraries are.
    emulator: str = ""

    @property
    def _libc(self) -> Path:
        return PICOLIBC / self.gcc.split()[0].removesuffix("-gcc")

    def _ask_gcc(self, question: str) -> str:
        return subprocess.check_output([*self.gcc.split(), question], text=True).strip()

    def compile_flags(self) -> list[str]:
        return self.flags.split() + (["-isystem", str(self._libc / "include")] if self.gcc else [])

    def link_flags(self, folder: Path) -> list[str]:
        """What follows the objects on a link line. Compiles the runtime into `folder`."""
        if not self.gcc:
            return ["-lm", *(["-static", "-fuse-ld=lld"] if self.emulator else [])]
        runtime = folder / f"runtime-{self.emulator}.o"
        subprocess.run([CLANG, *self.compile_flags(), "-Oz", "-c", "-o", runtime,
                        ROOT / "bench" / "runtime" / "linux.c"], check=True)
        libc = self._libc / "lib" / self._ask_gcc("-print-multi-directory") / "libc.a"
        return ["-nostdlib", "-static", "-fuse-ld=lld", "-Wl,--entry=enter", str(runtime),
                str(libc), self._ask_gcc("-print-libgcc-file-name")]


PLATFORMS = {
    "x86-64": Platform(),
    "cortex-m4": Platform("--target=thumbv7em-none-eabi -mcpu=cortex-m4 -fshort-enums",
                          "arm-none-eabi-gcc -mthumb -mcpu=cortex-m4", "qemu-arm"),
    "rv32": Platform("--target=riscv32-unknown-elf -march=rv32imac",
                     "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32", "qemu-riscv32"),
}

# With Linux's libraries. Whether clang fuses a product on these depends on how it optimises.
HOSTED = {name: Platform(f"--target={triple} -ffp-contract=off", emulator=emulator)
          for name, triple, emulator in [("aarch64", "aarch64-linux-gnu", "qemu-aarch64"),
                                         ("armhf", "arm-linux-gnueabihf", "qemu-arm"),
                                         ("rv64", "riscv64-linux-gnu", "qemu-riscv64")]}
