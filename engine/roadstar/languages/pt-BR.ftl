### What differs from `pt.ftl` in Brazil. This translation is model-written.

## Parts

turning = { $direction ->
    [left] vire à esquerda
    [right] vire à direita
    [slight-left] vire levemente à esquerda
    [slight-right] vire levemente à direita
    [sharp-left] vire acentuadamente à esquerda
    [sharp-right] vire acentuadamente à direita
    [uturn] faça o retorno
   *[straight] siga em frente
}
compass = { $direction ->
   *[north] norte
    [northeast] nordeste
    [east] leste
    [southeast] sudeste
    [south] sul
    [southwest] sudoeste
    [west] oeste
    [northwest] noroeste
}
at-the-stop = { $stop ->
    [none] ao seu destino
   *[other] à parada { $stop }
}
distance = { $unit ->
   *[metre] { $number } metros
    [kilometre] { $number ->
        [1] { $number } quilômetro
       *[other] { $number } quilômetros
    }
    [foot] { $number } pés
    [yard] { $number } jardas
    [mile] { miles }
}

## Messages

roundabout = na rotatória { junction-name }, pegue a { nth-exit } { onto } { towards }
roundabout-on-foot = na rotatória { junction-name }, { keeping } e pegue a { nth-exit } { onto }
enter-roundabout = entre na rotatória { junction-name }
leave-roundabout = saia da rotatória { onto } { towards }
ferry = pegue a balsa { $road ->
    [none] { "" }
   *[other] ({ $road })
}
leave-ferry = saia da balsa e { depart }
push = desça e empurre a bicicleta { on }
and-push = { $clause }, empurrando a bicicleta
off-ramp = pegue a { the-exit } { junction-name } { on-the-side } { onto } { towards }
escalator = { turning-and } use a escada rolante
ahead = em { distance }, { $clause }
arrive-ahead = em { distance }, chegará { at-the-stop } { stop-side }
