"""A graph's manifest as text for a person, as `build` and `info` print it."""

from roadstar.storage.manifest import Manifest


def describe(manifest: Manifest) -> str:
    west, south, east, north = manifest.bounds
    lines = [
        f"Source    {manifest.source}",
        f"Credit    {manifest.attribution}",
        f"Built     {manifest.built_at} by {manifest.built_with}, format version {manifest.format_version}",
        f"Extent    longitude {west:.4f} to {east:.4f}, latitude {south:.4f} to {north:.4f}",
        f"Traffic   keeps {manifest.driving_side}",
        f"Size      {manifest.ways:,} ways, {manifest.bytes / 1e6:,.1f} MB",
        *(f"Note      {note}" for note in manifest.notes),
        *_counts(manifest.dropped),
    ]
    for name, profile in manifest.profiles.items():
        lines += [
            "",
            f"{name}: {profile.junctions:,} junctions, {profile.edges:,} edges, {profile.components:,} components",
            f"  {profile.vertices:,} vertices, {profile.arcs:,} turns",
            f"  {profile.restrictions:,} restrictions, {profile.landmarks} landmarks",
            f"  routes by {' and '.join(profile.metrics)}",
            *_counts(profile.dropped),
        ]
    return "\n".join(lines)


def _counts(dropped: dict[str, int]) -> list[str]:
    return [f"{count:>9,} {reason}" for reason, count in dropped.items()]
