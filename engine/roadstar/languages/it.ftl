### Directions in Italian. `en.ftl` explains the messages. This translation is model-written.

## Parts

turning = { $direction ->
    [left] svolta a sinistra
    [right] svolta a destra
    [slight-left] svolta leggermente a sinistra
    [slight-right] svolta leggermente a destra
    [sharp-left] svolta tutto a sinistra
    [sharp-right] svolta tutto a destra
    [uturn] fai un’inversione a U
   *[straight] vai dritto
}
turning-and = { $direction ->
    [straight] { "" }
   *[other] { turning } e
}
keeping = { $direction ->
    [left] mantieni la sinistra
   *[right] mantieni la destra
}
on-the-side = { $direction ->
    [left] a sinistra
    [right] a destra
   *[straight] { "" }
}
compass = { $direction ->
   *[north] nord
    [northeast] nord-est
    [east] est
    [southeast] sud-est
    [south] sud
    [southwest] sud-ovest
    [west] ovest
    [northwest] nord-ovest
}
onto = { $way ->
    [named] su { $road }
    [path] sul sentiero
    [cycleway] sulla pista ciclabile
   *[none] { "" }
}
on = { $way ->
    [named] su { $road }
    [path] sul sentiero
    [cycleway] sulla pista ciclabile
    [stairs] sulle scale
   *[none] { "" }
}
towards = { $destination ->
    [none] { "" }
   *[other] verso { $destination }
}
the-exit = { $exit_number ->
    [none] l’uscita
   *[other] l’uscita { $exit_number }
}
junction-name = { $junction ->
    [none] { "" }
   *[other] ({ $junction })
}
nth-exit = { $number ->
    [1] la prima uscita
    [2] la seconda uscita
    [3] la terza uscita
    [4] la quarta uscita
    [5] la quinta uscita
    [6] la sesta uscita
    [7] la settima uscita
    [8] l’ottava uscita
    [9] la nona uscita
    [10] la decima uscita
   *[other] l’uscita numero { $number }
}
at-the-stop = { $stop ->
    [none] a destinazione
   *[other] alla tappa { $stop }
}
stop-side = { $direction ->
    [left] , sulla sinistra
    [right] , sulla destra
   *[straight] { "" }
}
distance = { $unit ->
   *[metre] { $number } metri
    [kilometre] { $number ->
        [one] un chilometro
       *[other] { $number } chilometri
    }
    [foot] { $number } piedi
    [yard] { $number } iarde
    [mile] { miles }
}
miles = { $number ->
    [0.25] un quarto di miglio
    [0.5] mezzo miglio
    [0.75] tre quarti di miglio
    [one] un miglio
   *[other] { $number } miglia
}

## Messages

depart = procedi verso { compass } { on }
depart-turning-round = torna indietro e procedi verso { compass } { on }
turn = { turning } { onto } { towards }
turn-to-stay = { turning } per restare su { $road } { towards }
end-of-road = in fondo alla strada, { turning } { onto } { towards }
continue = continua { onto }
fork = al bivio, { keeping } { onto } { towards }
fork-to-stay = { keeping } per restare su { $road } { towards }
on-ramp = prendi lo svincolo { on-the-side } { onto } { towards }
off-ramp = prendi { the-exit } { junction-name } { on-the-side } { onto } { towards }
merge = immettiti { onto } { towards }
roundabout = alla rotonda { junction-name }, prendi { nth-exit } { onto } { towards }
roundabout-on-foot = alla rotonda { junction-name }, { keeping } e prendi { nth-exit } { onto }
enter-roundabout = entra nella rotonda { junction-name }
leave-roundabout = esci dalla rotonda { onto } { towards }
stairs = { turning-and } { $way ->
    [up] sali le scale
    [down] scendi le scale
   *[none] prendi le scale
}
escalator = { turning-and } prendi la scala mobile
lift = { turning-and } prendi l’ascensore
crossing = { turning-and } { $road ->
    [none] attraversa la strada
   *[other] attraversa { $road }
}
ferry = prendi il traghetto { $road ->
    [none] { "" }
   *[other] ({ $road })
}
leave-ferry = scendi dal traghetto e { depart }
push = scendi dalla bici e portala a mano { on }
ride = risali in bici e continua { on }
and-push = { $clause }, portando la bici a mano
and-ride = { $clause }, e risali in bici
arrive = arriverai { at-the-stop } { stop-side }
arrived = eccoti { at-the-stop } { stop-side }
arrive-ahead = tra { distance }, arriverai { at-the-stop } { stop-side }
then-arrive = { $clause }, poi arriverai { at-the-stop } { stop-side }
ahead = tra { distance }, { $clause }
then = { $clause }, poi { $next }
carry-on = continua { on } per { distance }
sentence = { $clause }.
numbered-road = strada { $road }
exit-label = Uscita
