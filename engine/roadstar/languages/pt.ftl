### Directions in the Portuguese of Portugal. `en.ftl` explains the messages. This translation is model-written.

## Parts

turning = { $direction ->
    [left] vire à esquerda
    [right] vire à direita
    [slight-left] vire ligeiramente à esquerda
    [slight-right] vire ligeiramente à direita
    [sharp-left] vire acentuadamente à esquerda
    [sharp-right] vire acentuadamente à direita
    [uturn] faça inversão de marcha
   *[straight] siga em frente
}
turning-and = { $direction ->
    [straight] { "" }
   *[other] { turning } e
}
keeping = { $direction ->
    [left] mantenha-se à esquerda
   *[right] mantenha-se à direita
}
on-the-side = { $direction ->
    [left] à esquerda
    [right] à direita
   *[straight] { "" }
}
compass = { $direction ->
   *[north] norte
    [northeast] nordeste
    [east] este
    [southeast] sudeste
    [south] sul
    [southwest] sudoeste
    [west] oeste
    [northwest] noroeste
}
onto = { $way ->
    [named] para { $road }
    [path] para o caminho
    [cycleway] para a ciclovia
   *[none] { "" }
}
on = { $way ->
    [named] por { $road }
    [path] pelo caminho
    [cycleway] pela ciclovia
    [stairs] pelas escadas
   *[none] { "" }
}
towards = { $destination ->
    [none] { "" }
   *[other] em direção a { $destination }
}
the-exit = { $exit_number ->
    [none] saída
   *[other] saída { $exit_number }
}
junction-name = { $junction ->
    [none] { "" }
   *[other] ({ $junction })
}
nth-exit = { $number ->
    [1] primeira saída
    [2] segunda saída
    [3] terceira saída
    [4] quarta saída
    [5] quinta saída
    [6] sexta saída
    [7] sétima saída
    [8] oitava saída
    [9] nona saída
    [10] décima saída
   *[other] { $number }.ª saída
}
at-the-stop = { $stop ->
    [none] ao seu destino
   *[other] à paragem { $stop }
}
stop-side = { $direction ->
    [straight] { "" }
   *[other] , { on-the-side }
}
distance = { $unit ->
   *[metre] { $number } metros
    [kilometre] { $number ->
        [1] { $number } quilómetro
       *[other] { $number } quilómetros
    }
    [foot] { $number } pés
    [yard] { $number } jardas
    [mile] { miles }
}
miles = { $number ->
    [0.25] um quarto de milha
    [0.5] meia milha
    [0.75] três quartos de milha
    [1] uma milha
   *[other] { $number } milhas
}

## Messages

depart = siga para { compass } { on }
depart-turning-round = volte para trás e siga para { compass } { on }
turn = { turning } { onto } { towards }
turn-to-stay = { turning } para continuar por { $road } { towards }
end-of-road = no fim da rua, { turning } { onto } { towards }
continue = continue { on }
fork = na bifurcação, { keeping } { onto } { towards }
fork-to-stay = { keeping } para continuar por { $road } { towards }
on-ramp = siga pelo acesso { on-the-side } { onto } { towards }
off-ramp = siga pela { the-exit } { junction-name } { on-the-side } { onto } { towards }
merge = entre { $road ->
    [none] na via
   *[other] em { $road }
} { towards }
roundabout = na rotunda { junction-name }, siga pela { nth-exit } { onto } { towards }
roundabout-on-foot = na rotunda { junction-name }, { keeping } e siga pela { nth-exit } { onto }
enter-roundabout = entre na rotunda { junction-name }
leave-roundabout = saia da rotunda { onto } { towards }
stairs = { turning-and } { $way ->
    [up] suba as escadas
    [down] desça as escadas
   *[none] siga pelas escadas
}
escalator = { turning-and } use as escadas rolantes
lift = { turning-and } use o elevador
crossing = { turning-and } { $road ->
    [none] atravesse a rua
   *[other] atravesse { $road }
}
ferry = apanhe o ferry { $road ->
    [none] { "" }
   *[other] ({ $road })
}
leave-ferry = saia do ferry e { depart }
push = desmonte e leve a bicicleta à mão { on }
ride = volte a montar na bicicleta e continue { on }
and-push = { $clause }, com a bicicleta à mão
and-ride = { $clause }, e volte a montar na bicicleta
arrive = chegará { at-the-stop } { stop-side }
arrived = chegou { at-the-stop } { stop-side }
arrive-ahead = daqui a { distance }, chegará { at-the-stop } { stop-side }
then-arrive = { $clause }, e depois chegará { at-the-stop } { stop-side }
ahead = daqui a { distance }, { $clause }
then = { $clause }, e depois { $next }
carry-on = continue { on } durante { distance }
sentence = { $clause }.
numbered-road = estrada { $road }
exit-label = Saída
