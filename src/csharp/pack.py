"""Builds the NuGet package and the Unity package. The CMake target `csharp` runs it."""
import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from thin_layer import thin_layer
from unity_package import write_unity_package

HERE = Path(__file__).resolve().parent


def library_name(runtime: str) -> str:
    """The file that .NET looks for."""
    return "cas.dll" if runtime.startswith("win") else "libcas.dylib" if runtime.startswith("osx") else "libcas.so"


def stage_natives(staging: Path, entries: list[str]) -> dict[str, Path]:
    natives = {}
    for entry in entries:
        runtime, _, library = entry.partition("=")
        if not runtime or not Path(library).is_file():
            sys.exit(f"{entry} should be a runtime id, '=' and a shared library, as in win-x64=/builds/cas.dll")
        natives[runtime] = staging / "runtimes" / runtime / "native" / library_name(runtime)
        natives[runtime].parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, natives[runtime])
    return natives


def pack_nuget(output: Path, staging: Path, version: str, strict: bool) -> None:
    dotnet = shutil.which("dotnet") or sys.exit("The NuGet package needs the .NET SDK, 8 or later, on the PATH.")
    properties = {"Version": version, "Staging": staging, "TreatWarningsAsErrors": strict}
    if subprocess.call([dotnet, "pack", HERE / "LibCas.csproj", "--output", output,
                        "--artifacts-path", staging / "dotnet", "--disable-build-servers",
                        *(f"-p:{name}={value}" for name, value in properties.items())]):
        sys.exit("dotnet pack failed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--version", required=True)
    parser.add_argument("--output", type=Path, required=True, help="a folder")
    parser.add_argument("--amalgamation", type=Path, required=True, help="the folder of cas.c and cas.h")
    parser.add_argument("--werror", action="store_true", help="treat warnings as errors")
    parser.add_argument("natives", nargs="+", metavar="RUNTIME=LIBRARY")
    arguments = parser.parse_args()
    output = arguments.output.resolve()
    staging = output / "staging"
    shutil.rmtree(staging, ignore_errors=True)
    natives = stage_natives(staging, arguments.natives)
    generated = staging / "Generated.cs"
    generated.write_text(thin_layer(), encoding="utf-8")
    unity = write_unity_package(output, arguments.version, generated, natives, arguments.amalgamation)
    print("Wrote", unity, flush=True)
    pack_nuget(output, staging, arguments.version, arguments.werror)


if __name__ == "__main__":
    main()
