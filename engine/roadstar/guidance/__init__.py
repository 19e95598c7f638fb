"""Directions. Each stage works on what the one before has found:

1. `intersections` lists what a traveller sees along a path;
2. `manoeuvres` finds those that need a word, with `roundabouts` and `features`;
3. `merging` joins those that are taken in one go;
4. `lanes` and `naming` add what is painted and signposted;
5. `wording` and `navigation` put the `steps` into a language.
"""
