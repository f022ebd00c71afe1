"""Writes the folder that Unity's Package Manager installs."""
import json
import shutil
import uuid
from pathlib import Path

HERE = Path(__file__).resolve().parent
NAME = "org.libcas.unity"

# For each of .NET's runtime ids: Unity's platform, its processor, and the editor's system if that loads it too.
PLATFORMS = {
    "linux-x64": ("Standalone: Linux64", "x86_64", "Linux"),
    "win-x64": ("Standalone: Win64", "x86_64", "Windows"),
    "osx": ("Standalone: OSXUniversal", "AnyCPU", "OSX"),
    "osx-x64": ("Standalone: OSXUniversal", "x86_64", "OSX"),
    "osx-arm64": ("Standalone: OSXUniversal", "ARM64", "OSX"),
    "android-arm64": ("Android: Android", "ARM64", ""),
    "android-arm": ("Android: Android", "ARMv7", ""),
    "android-x64": ("Android: Android", "X86_64", ""),
}

# Unity compiles C into the game on these, so they get the amalgamation.
SOURCE_PLATFORMS = ["iPhone: iOS", "WebGL: WebGL"]


def plugin_settings(platforms: dict[str, str]) -> str:
    entries = [("Any: ", 0, ""), *((platform, 1, settings) for platform, settings in platforms.items())]
    return "PluginImporter:\n  serializedVersion: 2\n  platformData:\n" + "".join(
        f"  - first:\n      {platform}\n    second:\n      enabled: {enabled}\n      settings: {{{settings}}}\n"
        for platform, enabled, settings in entries)


def copy_plugins(folder: Path, natives: dict[str, Path], amalgamation: Path) -> dict[Path, str]:
    """Returns the import settings of each file."""
    settings = {}
    for runtime, library in natives.items():
        if runtime not in PLATFORMS:
            print(f"The Unity package leaves out {runtime}: it takes {', '.join(PLATFORMS)}")
            continue
        platform, processor, editor = PLATFORMS[runtime]
        platforms = {platform: f"CPU: {processor}"}
        if editor:
            platforms["Editor: Editor"] = f"CPU: {processor}, OS: {editor}, DefaultValueInitialized: true"
        (folder / runtime).mkdir(parents=True)
        settings[Path(shutil.copy(library, folder / runtime))] = plugin_settings(platforms)
    (folder / "source").mkdir(parents=True)
    for name in ("cas.c", "cas.h"):
        copy = Path(shutil.copy(amalgamation / name, folder / "source"))
        settings[copy] = plugin_settings(dict.fromkeys(SOURCE_PLATFORMS, ""))
    return settings


def write_meta_files(package: Path, settings: dict[Path, str]) -> None:
    """Scenes name a component by its file's GUID, so that follows from the path and is the same in every release."""
    for path in list(package.rglob("*")):
        guid = uuid.uuid5(uuid.NAMESPACE_URL, f"{NAME}/{path.relative_to(package).as_posix()}").hex
        rest = "folderAsset: yes\n" if path.is_dir() else settings.get(path, "")
        path.with_name(path.name + ".meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{rest}")


def write_unity_package(output: Path, version: str, generated: Path, natives: dict[str, Path],
                        amalgamation: Path) -> Path:
    package = output / NAME
    shutil.rmtree(package, ignore_errors=True)
    (package / "Runtime").mkdir(parents=True)
    for source in (HERE / "Cas.cs", generated, *HERE.glob("LibCas/*.cs"), *HERE.glob("unity/*.cs")):
        shutil.copy(source, package / "Runtime")
    shutil.copy(HERE.parent.parent / "LICENSE", package / "LICENSE.md")
    shutil.copy(HERE.parent.parent / "docs" / "csharp.md", package / "README.md")
    manifests = {
        "package.json": {
            "name": NAME, "version": version, "displayName": "libcas", "unity": "2021.3", "license": "MIT",
            "description": "Pathfinding, local avoidance and lane changing for characters, with no navmesh to bake.",
            "dependencies": {f"com.unity.modules.{name}": "1.0.0" for name in ("physics", "terrain", "terrainphysics")},
        },
        "Runtime/LibCas.asmdef": {"name": "LibCas", "allowUnsafeCode": True},
    }
    for name, manifest in manifests.items():
        (package / name).write_text(json.dumps(manifest, indent=2) + "\n")
    write_meta_files(package, copy_plugins(package / "Plugins", natives, amalgamation))
    return package
