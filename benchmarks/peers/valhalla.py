"""Valhalla from the `pyvalhalla` wheel, in this process."""

import json
import subprocess
from pathlib import Path
from typing import Any


class Valhalla:
    def __init__(self, map_file: Path, work: Path) -> None:
        import valhalla

        folder = (work / f"valhalla-{map_file.name.split('.')[0]}").absolute()
        config_file = folder / "config.json"
        if not config_file.exists():
            (folder / "tiles").mkdir(parents=True, exist_ok=True)
            config = valhalla.get_config(tile_extract="", tile_dir=folder / "tiles")
            config["service_limits"]["trace"] |= {"max_distance": 1e7, "max_shape": 100_000}
            (draft := folder / "draft.json").write_text(json.dumps(config))
            builder = Path(valhalla.__file__).with_name("bin") / "valhalla_build_tiles"
            subprocess.run([builder, "-c", draft, map_file], check=True, capture_output=True)
            draft.replace(config_file)
        self._actor = valhalla.Actor(str(config_file))

    def route(self, trip: list[tuple[float, float]], **options: Any) -> str | None:
        """As JSON text, with no directions; None where there is no route."""
        request = {
            "locations": [{"lon": lon, "lat": lat} for lon, lat in trip],
            "costing": "auto",
            "directions_type": "none",
        }
        try:
            return self._actor.route(json.dumps(request | options))
        except RuntimeError:
            return None

    def match(self, points: list[tuple[float, float]], times: list[int], accuracy_m: float | None = None) -> str | None:
        """As JSON text, with only the line and the matched points; None where there is no match."""
        request = {
            "shape": [{"lon": lon, "lat": lat, "time": time} for (lon, lat), time in zip(points, times, strict=True)],
            "costing": "auto",
            "shape_match": "map_snap",
            "filters": {"action": "include", "attributes": ["shape", "matched.point", "matched.type"]},
            "trace_options": {"gps_accuracy": accuracy_m} if accuracy_m else {},
        }
        try:
            return self._actor.trace_attributes(json.dumps(request))
        except RuntimeError:
            return None

    def isochrone(self, point: tuple[float, float], minutes: float) -> str:
        request = {"locations": [{"lon": point[0], "lat": point[1]}], "costing": "auto", "polygons": True}
        return self._actor.isochrone(json.dumps(request | {"contours": [{"time": minutes}]}))
