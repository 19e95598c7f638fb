### Directions in German. Verbs are infinitives, so a clause keeps its order after a distance.
### `en.ftl` explains the messages. This translation is model-written.

## Parts

side = { $direction ->
    [left] links
   *[right] rechts
    [slight-left] leicht links
    [slight-right] leicht rechts
    [sharp-left] scharf links
    [sharp-right] scharf rechts
}
turning = { $direction ->
    [straight] geradeaus weiter
    [uturn] wenden
   *[other] { side } abbiegen
}
turning-and = { $direction ->
    [straight] { "" }
   *[other] { turning } und
}
on-the-side = { $direction ->
    [left] links
    [right] rechts
   *[straight] { "" }
}
compass = { $direction ->
   *[north] Norden
    [northeast] Nordosten
    [east] Osten
    [southeast] Südosten
    [south] Süden
    [southwest] Südwesten
    [west] Westen
    [northwest] Nordwesten
}
onto = { $way ->
    [named] auf { $road }
    [path] auf den Weg
    [cycleway] auf den Radweg
   *[none] { "" }
}
on = { $way ->
    [named] auf { $road }
    [path] auf dem Weg
    [cycleway] auf dem Radweg
    [stairs] auf der Treppe
   *[none] { "" }
}
towards = { $destination ->
    [none] { "" }
   *[other] Richtung { $destination }
}
the-exit = { $exit_number ->
    [none] die Ausfahrt
   *[other] die Ausfahrt { $exit_number }
}
junction-name = { $junction ->
    [none] { "" }
   *[other] ({ $junction })
}
nth-exit = { $number ->
    [1] die erste Ausfahrt
    [2] die zweite Ausfahrt
    [3] die dritte Ausfahrt
    [4] die vierte Ausfahrt
    [5] die fünfte Ausfahrt
    [6] die sechste Ausfahrt
    [7] die siebte Ausfahrt
    [8] die achte Ausfahrt
    [9] die neunte Ausfahrt
    [10] die zehnte Ausfahrt
   *[other] die { $number }. Ausfahrt
}
the-stop = { $stop ->
    [none] Ihr Ziel
   *[other] Zwischenziel { $stop }
}
stop-side = { $direction ->
    [left] auf der linken Seite
    [right] auf der rechten Seite
   *[straight] { "" }
}
lies-on-side = { $direction ->
    [left] , es liegt links
    [right] , es liegt rechts
   *[straight] { "" }
}
in-distance = { $unit ->
   *[metre] { $number } Metern
    [kilometre] { $number ->
        [one] einem Kilometer
       *[other] { $number } Kilometern
    }
    [foot] { $number } Fuß
    [yard] { $number } Yards
    [mile] { in-miles }
}
in-miles = { $number ->
    [0.25] einer Viertelmeile
    [0.5] einer halben Meile
    [0.75] einer Dreiviertelmeile
    [one] einer Meile
   *[other] { $number } Meilen
}
distance = { $unit ->
   *[metre] { $number } Meter
    [kilometre] { $number ->
        [one] einen Kilometer
       *[other] { $number } Kilometer
    }
    [foot] { $number } Fuß
    [yard] { $number } Yards
    [mile] { miles }
}
miles = { $number ->
    [0.25] eine Viertelmeile
    [0.5] eine halbe Meile
    [0.75] eine Dreiviertelmeile
    [one] eine Meile
   *[other] { $number } Meilen
}

## Messages

depart = { on } Richtung { compass } starten
depart-turning-round = umkehren und { depart }
turn = { $direction ->
    [straight] geradeaus weiter { onto } { towards }
    [uturn] wenden und weiter { onto } { towards }
   *[other] { side } { onto } { towards } abbiegen
}
turn-to-stay = { turning }, um auf { $road } { towards } zu bleiben
end-of-road = am Ende der Straße { turn }
continue = weiter { onto }
fork = an der Gabelung { side } { onto } { towards } halten
fork-to-stay = { side } halten, um auf { $road } { towards } zu bleiben
on-ramp = { on-the-side } die Auffahrt { onto } { towards } nehmen
off-ramp = { on-the-side } { the-exit } { junction-name } { onto } { towards } nehmen
merge = { onto } { towards } einfädeln
roundabout = im Kreisverkehr { junction-name } { nth-exit } { onto } { towards } nehmen
roundabout-on-foot = am Kreisverkehr { junction-name } { side } halten und die { $number }. Abzweigung { onto } nehmen
enter-roundabout = weiter in den Kreisverkehr { junction-name }
leave-roundabout = den Kreisverkehr { onto } { towards } verlassen
stairs = { turning-and } { $way ->
    [up] die Treppe hinaufgehen
    [down] die Treppe hinuntergehen
   *[none] die Treppe nehmen
}
escalator = { turning-and } die Rolltreppe nehmen
lift = { turning-and } den Aufzug nehmen
crossing = { turning-and } { $road ->
    [none] die Straße überqueren
   *[other] { $road } überqueren
}
ferry = die Fähre { $road ->
    [none] { "" }
   *[other] ({ $road })
} nehmen
leave-ferry = die Fähre verlassen und { on } Richtung { compass } weiter
push = absteigen und das Rad { on } schieben
ride = wieder aufsteigen und { on } weiterfahren
and-push = { $clause } und das Rad schieben
and-ride = { $clause } und wieder aufsteigen
arrive = Sie erreichen { the-stop } { stop-side }
arrived = Sie haben { the-stop } erreicht { lies-on-side }
arrive-ahead = in { in-distance } erreichen Sie { the-stop } { stop-side }
then-arrive = { $clause }, dann erreichen Sie { the-stop } { stop-side }
ahead = in { in-distance } { $clause }
then = { $clause }, dann { $next }
carry-on = { distance } weiter { on }
sentence = { $clause }.
numbered-road = Straße { $road }
exit-label = Ausfahrt
