"""What the CPU that numba compiles for can do. It is not always the host: see NUMBA_CPU_NAME."""

from llvmlite import binding
from numba.core.registry import cpu_target

_TRIPLE, _, _FEATURES = cpu_target.target_context.codegen().magic_tuple()
_ENABLED = {feature[1:] for feature in _FEATURES.split(",") if feature.startswith("+")}

IS_X86 = binding.get_triple_parts(_TRIPLE).Arch == "x86_64"
HAS_HALF_FLOATS: bool = {"f16c", "avx"} <= _ENABLED if IS_X86 else _TRIPLE.startswith(("aarch64", "arm64"))
WIDEST_TRANSPOSE = 16 if "avx512f" in _ENABLED else 8
