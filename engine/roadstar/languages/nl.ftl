### Directions in Dutch. Verbs are infinitives, so a clause keeps its order after a distance.
### `en.ftl` explains the messages. This translation is model-written.

## Parts

turning = { $direction ->
    [left] links afslaan
    [right] rechts afslaan
    [slight-left] schuin links afslaan
    [slight-right] schuin rechts afslaan
    [sharp-left] scherp links afslaan
    [sharp-right] scherp rechts afslaan
    [uturn] omkeren
   *[straight] rechtdoor gaan
}
turning-and = { $direction ->
    [straight] { "" }
   *[other] { turning } en
}
keeping = { $direction ->
    [left] links aanhouden
   *[right] rechts aanhouden
}
on-the-side = { $direction ->
    [left] links
    [right] rechts
   *[straight] { "" }
}
compass = { $direction ->
   *[north] noorden
    [northeast] noordoosten
    [east] oosten
    [southeast] zuidoosten
    [south] zuiden
    [southwest] zuidwesten
    [west] westen
    [northwest] noordwesten
}
onto = { $way ->
    [named] naar { $road }
    [path] naar het pad
    [cycleway] naar het fietspad
   *[none] { "" }
}
on = { $way ->
    [named] op { $road }
    [path] op het pad
    [cycleway] op het fietspad
    [stairs] op de trap
   *[none] { "" }
}
towards = { $destination ->
    [none] { "" }
   *[other] richting { $destination }
}
the-exit = { $exit_number ->
    [none] de afrit
   *[other] afrit { $exit_number }
}
junction-name = { $junction ->
    [none] { "" }
   *[other] ({ $junction })
}
nth-exit = { $number ->
    [1] de eerste afslag
    [2] de tweede afslag
    [3] de derde afslag
    [4] de vierde afslag
    [5] de vijfde afslag
    [6] de zesde afslag
    [7] de zevende afslag
    [8] de achtste afslag
    [9] de negende afslag
    [10] de tiende afslag
   *[other] de { $number }e afslag
}
the-stop = { $stop ->
    [none] uw bestemming
   *[other] tussenstop { $stop }
}
stop-side = { $direction ->
    [left] , aan de linkerkant
    [right] , aan de rechterkant
   *[straight] { "" }
}
distance = { $unit ->
   *[metre] { $number } meter
    [kilometre] { $number } kilometer
    [foot] { $number } voet
    [yard] { $number } yard
    [mile] { miles }
}
miles = { $number ->
    [0.25] een kwart mijl
    [0.5] een halve mijl
    [0.75] driekwart mijl
   *[other] { $number } mijl
}

## Messages

depart = { on } richting het { compass } vertrekken
depart-turning-round = omkeren en { depart }
turn = { $direction ->
    [uturn] omkeren en verdergaan { on } { towards }
   *[other] { turning } { onto } { towards }
}
turn-to-stay = { turning } om op { $road } { towards } te blijven
end-of-road = aan het einde van de weg { turning } { onto } { towards }
continue = verdergaan { on }
fork = bij de splitsing { keeping } { onto } { towards }
fork-to-stay = { keeping } om op { $road } { towards } te blijven
on-ramp = { on-the-side } de oprit nemen { onto } { towards }
off-ramp = { on-the-side } { the-exit } { junction-name } nemen { onto } { towards }
merge = invoegen { on } { towards }
roundabout = op de rotonde { junction-name } { nth-exit } nemen { onto } { towards }
roundabout-on-foot = bij de rotonde { junction-name } { keeping } en { nth-exit } nemen { onto }
enter-roundabout = de rotonde { junction-name } op gaan
leave-roundabout = de rotonde verlaten { onto } { towards }
stairs = { turning-and } { $way ->
    [up] de trap op gaan
    [down] de trap af gaan
   *[none] de trap nemen
}
escalator = { turning-and } de roltrap nemen
lift = { turning-and } de lift nemen
crossing = { turning-and } { $road ->
    [none] de weg oversteken
   *[other] { $road } oversteken
}
ferry = de veerboot { $road ->
    [none] { "" }
   *[other] ({ $road })
} nemen
leave-ferry = de veerboot verlaten en { on } richting het { compass } verdergaan
push = afstappen en met de fiets aan de hand verder lopen { on }
ride = weer opstappen en verder fietsen { on }
and-push = { $clause }, met de fiets aan de hand
and-ride = { $clause } en weer opstappen
arrive = u bereikt { the-stop } { stop-side }
arrived = u hebt { the-stop } bereikt { stop-side }
arrive-ahead = over { distance } bereikt u { the-stop } { stop-side }
then-arrive = { $clause }, daarna bereikt u { the-stop } { stop-side }
ahead = over { distance } { $clause }
then = { $clause }, daarna { $next }
carry-on = { distance } verdergaan { on }
sentence = { $clause }.
numbered-road = weg { $road }
exit-label = Afrit
