import geopandas as gpd
import pytest
import shapely

from tests.support.trips import town_points


@pytest.fixture
def homes():
    labels = ["ana", "bo", "cy", "di", "ed"]
    return gpd.GeoDataFrame({"people": [1, 2, 3, 4, 5]}, labels, geometry=shapely.points(town_points(8)[:5]), crs=4326)


@pytest.fixture
def shops():
    return gpd.GeoSeries(shapely.points(town_points(8)[5:]), [2**60 + 1, 7, 5], crs=4326)
