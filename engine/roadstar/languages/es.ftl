### Directions in Spanish. `en.ftl` explains the messages. This translation is model-written.

## Parts

turning = { $direction ->
    [left] gire a la izquierda
    [right] gire a la derecha
    [slight-left] gire ligeramente a la izquierda
    [slight-right] gire ligeramente a la derecha
    [sharp-left] haga un giro cerrado a la izquierda
    [sharp-right] haga un giro cerrado a la derecha
    [uturn] cambie de sentido
   *[straight] siga recto
}
turning-and = { $direction ->
    [straight] { "" }
   *[other] { turning } y
}
keeping = { $direction ->
    [left] manténgase a la izquierda
   *[right] manténgase a la derecha
}
on-the-side = { $direction ->
    [left] a la izquierda
    [right] a la derecha
   *[straight] { "" }
}
compass = { $direction ->
   *[north] norte
    [northeast] noreste
    [east] este
    [southeast] sureste
    [south] sur
    [southwest] suroeste
    [west] oeste
    [northwest] noroeste
}
onto = { $way ->
    [named] por { $road }
    [path] por el camino
    [cycleway] por el carril bici
   *[none] { "" }
}
on = { $way ->
    [named] por { $road }
    [path] por el camino
    [cycleway] por el carril bici
    [stairs] por las escaleras
   *[none] { "" }
}
towards = { $destination ->
    [none] { "" }
   *[other] hacia { $destination }
}
the-exit = { $exit_number ->
    [none] la salida
   *[other] la salida { $exit_number }
}
junction-name = { $junction ->
    [none] { "" }
   *[other] ({ $junction })
}
nth-exit = { $number ->
    [1] la primera salida
    [2] la segunda salida
    [3] la tercera salida
    [4] la cuarta salida
    [5] la quinta salida
    [6] la sexta salida
    [7] la séptima salida
    [8] la octava salida
    [9] la novena salida
    [10] la décima salida
   *[other] la salida número { $number }
}
the-stop = { $stop ->
    [none] su destino
   *[other] la parada { $stop }
}
stop-side = { $direction ->
    [straight] { "" }
   *[other] , { on-the-side }
}
distance = { $unit ->
   *[metre] { $number } metros
    [kilometre] { $number ->
        [one] { $number } kilómetro
       *[other] { $number } kilómetros
    }
    [foot] { $number } pies
    [yard] { $number } yardas
    [mile] { miles }
}
miles = { $number ->
    [0.25] un cuarto de milla
    [0.5] media milla
    [0.75] tres cuartos de milla
    [one] una milla
   *[other] { $number } millas
}

## Messages

depart = diríjase al { compass } { on }
depart-turning-round = dé la vuelta y diríjase al { compass } { on }
turn = { turning } { onto } { towards }
turn-to-stay = { turning } para continuar por { $road } { towards }
end-of-road = al final de la vía, { turning } { onto } { towards }
continue = continúe { onto }
fork = en la bifurcación, { keeping } { onto } { towards }
fork-to-stay = { keeping } para continuar por { $road } { towards }
on-ramp = tome el acceso { on-the-side } { onto } { towards }
off-ramp = tome { the-exit } { junction-name } { on-the-side } { onto } { towards }
merge = incorpórese { $road ->
    [none] a la vía
   *[other] a { $road }
} { towards }
roundabout = en la rotonda { junction-name }, tome { nth-exit } { onto } { towards }
roundabout-on-foot = en la rotonda { junction-name }, { keeping } y tome { nth-exit } { onto }
enter-roundabout = entre en la rotonda { junction-name }
leave-roundabout = salga de la rotonda { onto } { towards }
stairs = { turning-and } { $way ->
    [up] suba las escaleras
    [down] baje las escaleras
   *[none] tome las escaleras
}
escalator = { turning-and } tome la escalera mecánica
lift = { turning-and } tome el ascensor
crossing = { turning-and } { $road ->
    [none] cruce la calle
   *[other] cruce { $road }
}
ferry = tome el ferri { $road ->
    [none] { "" }
   *[other] ({ $road })
}
leave-ferry = baje del ferri y { depart }
push = bájese de la bicicleta y siga a pie { on }
ride = vuelva a subir a la bicicleta y continúe { on }
and-push = { $clause }, con la bicicleta a pie
and-ride = { $clause }, y vuelva a subir a la bicicleta
arrive = llegará a { the-stop } { stop-side }
arrived = ha llegado a { the-stop } { stop-side }
arrive-ahead = en { distance }, llegará a { the-stop } { stop-side }
then-arrive = { $clause }, y después llegará a { the-stop } { stop-side }
ahead = a { distance }, { $clause }
then = { $clause }; después, { $next }
carry-on = continúe { on } durante { distance }
sentence = { $clause }.
numbered-road = la carretera { $road }
exit-label = Salida
