### Directions in French. `en.ftl` explains the messages. This translation is model-written.

## Parts

turning = { $direction ->
    [left] tournez à gauche
    [right] tournez à droite
    [slight-left] tournez légèrement à gauche
    [slight-right] tournez légèrement à droite
    [sharp-left] tournez franchement à gauche
    [sharp-right] tournez franchement à droite
    [uturn] faites demi-tour
   *[straight] allez tout droit
}
turning-and = { $direction ->
    [straight] { "" }
   *[other] { turning } et
}
keeping = { $direction ->
    [left] serrez à gauche
   *[right] serrez à droite
}
on-the-side = { $direction ->
    [left] à gauche
    [right] à droite
   *[straight] { "" }
}
compass = { $direction ->
   *[north] le nord
    [northeast] le nord-est
    [east] l’est
    [southeast] le sud-est
    [south] le sud
    [southwest] le sud-ouest
    [west] l’ouest
    [northwest] le nord-ouest
}
onto = { $way ->
    [named] sur { $road }
    [path] sur le chemin
    [cycleway] sur la piste cyclable
   *[none] { "" }
}
on = { $way ->
    [named] sur { $road }
    [path] sur le chemin
    [cycleway] sur la piste cyclable
    [stairs] par l’escalier
   *[none] { "" }
}
towards = { $destination ->
    [none] { "" }
   *[other] vers { $destination }
}
the-exit = { $exit_number ->
    [none] la sortie
   *[other] la sortie { $exit_number }
}
junction-name = { $junction ->
    [none] { "" }
   *[other] ({ $junction })
}
nth-exit = { $number ->
    [1] la première sortie
    [2] la deuxième sortie
    [3] la troisième sortie
    [4] la quatrième sortie
    [5] la cinquième sortie
    [6] la sixième sortie
    [7] la septième sortie
    [8] la huitième sortie
    [9] la neuvième sortie
    [10] la dixième sortie
   *[other] la { $number }e sortie
}
at-the-stop = { $stop ->
    [none] à destination
   *[other] à l’étape { $stop }
}
stop-side = { $direction ->
    [left] , sur votre gauche
    [right] , sur votre droite
   *[straight] { "" }
}
distance = { $unit ->
   *[metre] { $number } mètres
    [kilometre] { $number ->
        [one] { $number } kilomètre
       *[other] { $number } kilomètres
    }
    [foot] { $number } pieds
    [yard] { $number } yards
    [mile] { miles }
}
miles = { $number ->
    [0.25] un quart de mile
    [0.5] un demi-mile
    [0.75] trois quarts de mile
    [one] { $number } mile
   *[other] { $number } miles
}

## Messages

depart = dirigez-vous vers { compass } { on }
depart-turning-round = faites demi-tour et dirigez-vous vers { compass } { on }
turn = { turning } { onto } { towards }
turn-to-stay = { turning } pour rester sur { $road } { towards }
end-of-road = au bout de la route, { turning } { onto } { towards }
continue = continuez { onto }
fork = à l’embranchement, { keeping } { onto } { towards }
fork-to-stay = { keeping } pour rester sur { $road } { towards }
on-ramp = prenez la bretelle { on-the-side } { onto } { towards }
off-ramp = prenez { the-exit } { junction-name } { on-the-side } { onto } { towards }
merge = insérez-vous { onto } { towards }
roundabout = au rond-point { junction-name }, prenez { nth-exit } { onto } { towards }
roundabout-on-foot = au rond-point { junction-name }, { keeping } et prenez { nth-exit } { onto }
enter-roundabout = engagez-vous sur le rond-point { junction-name }
leave-roundabout = sortez du rond-point { onto } { towards }
stairs = { turning-and } { $way ->
    [up] montez l’escalier
    [down] descendez l’escalier
   *[none] prenez l’escalier
}
escalator = { turning-and } prenez l’escalier mécanique
lift = { turning-and } prenez l’ascenseur
crossing = { turning-and } { $road ->
    [none] traversez la rue
   *[other] traversez { $road }
}
ferry = prenez le ferry { $road ->
    [none] { "" }
   *[other] ({ $road })
}
leave-ferry = quittez le ferry et { depart }
push = descendez de vélo et continuez à pied { on }
ride = remontez à vélo et continuez { on }
and-push = { $clause }, en poussant votre vélo
and-ride = { $clause }, et remontez à vélo
arrive = vous arrivez { at-the-stop } { stop-side }
arrived = vous voici { at-the-stop } { stop-side }
arrive-ahead = dans { distance }, vous arriverez { at-the-stop } { stop-side }
then-arrive = { $clause }, puis vous arriverez { at-the-stop } { stop-side }
ahead = dans { distance }, { $clause }
then = { $clause }, puis { $next }
carry-on = continuez { on } pendant { distance }
sentence = { $clause }.
numbered-road = la route { $road }
exit-label = Sortie
