### Directions in English. To add a language, copy this file to its tag, such as `sv.ftl`, and translate it.
###
### A manoeuvre is a whole clause, with no capital and no full stop, so that it can also follow a distance.
###
### $road, $destination, $exit_number, $junction and $stop are names. One that is missing is `none`.
### $way is `named` if there is a $road; else `path`, `cycleway`, `stairs` or `none`.
### $direction is `straight`, `left`, `right`, `slight-left`, `slight-right`, `sharp-left`, `sharp-right` or `uturn`,
### unless a message says otherwise.

## Parts. Only this file uses them, so a language may have others.

turning = { $direction ->
    [left] turn left
    [right] turn right
    [slight-left] bear left
    [slight-right] bear right
    [sharp-left] turn sharp left
    [sharp-right] turn sharp right
    [uturn] make a U-turn
   *[straight] go straight
}
turning-and = { $direction ->
    [straight] { "" }
   *[other] { turning } and
}
keeping = { $direction ->
    [left] keep left
   *[right] keep right
}
on-the-side = { $direction ->
    [left] on the left
    [right] on the right
   *[straight] { "" }
}
compass = { $direction ->
   *[north] north
    [northeast] northeast
    [east] east
    [southeast] southeast
    [south] south
    [southwest] southwest
    [west] west
    [northwest] northwest
}
onto = { $way ->
    [named] onto { $road }
    [path] onto the path
    [cycleway] onto the cycle path
   *[none] { "" }
}
on = { $way ->
    [named] on { $road }
    [path] on the path
    [cycleway] on the cycle path
    [stairs] on the stairs
   *[none] { "" }
}
towards = { $destination ->
    [none] { "" }
   *[other] towards { $destination }
}
the-exit = { $exit_number ->
    [none] the exit
   *[other] exit { $exit_number }
}
exit-name = { $junction ->
    [none] { "" }
   *[other] ({ $junction })
}
the-roundabout = { $junction ->
    [none] the roundabout
   *[other] the roundabout ({ $junction })
}
nth-exit = { $number ->
    [1] the first exit
    [2] the second exit
    [3] the third exit
    [4] the fourth exit
    [5] the fifth exit
    [6] the sixth exit
    [7] the seventh exit
    [8] the eighth exit
    [9] the ninth exit
    [10] the tenth exit
   *[other] exit number { $number }
}
the-stop = { $stop ->
    [none] your destination
   *[other] stop { $stop }
}
stop-side = { $direction ->
    [straight] { "" }
   *[other] , { on-the-side }
}
distance = { $unit ->
   *[metre] { $number } metres
    [kilometre] { $number ->
        [one] { $number } kilometre
       *[other] { $number } kilometres
    }
    [foot] { $number } feet
    [yard] { $number } yards
    [mile] { miles }
}
miles = { $number ->
    [0.25] a quarter of a mile
    [0.5] half a mile
    [0.75] three quarters of a mile
    [one] { $number } mile
   *[other] { $number } miles
}

## Setting out. $direction is one of eight points of the compass.

depart = head { compass } { on }
depart-turning-round = turn round and head { compass } { on }

## Turns

turn = { turning } { onto } { towards }
turn-to-stay = { turning } to stay on { $road } { towards }
end-of-road = { turning } at the end of the road { onto } { towards }
continue = continue { onto }

## Forks and ramps. $direction is `left` or `right`; for a ramp, also `straight`.

fork = { keeping } at the fork { onto } { towards }
fork-to-stay = { keeping } to stay on { $road } { towards }
on-ramp = take the ramp { on-the-side } { onto } { towards }
off-ramp = take { the-exit } { exit-name } { on-the-side } { onto } { towards }
merge = merge { onto } { towards }

## Roundabouts. $number counts the exits. A walker goes round to the `left` or the `right`.

roundabout = at { the-roundabout }, take { nth-exit } { onto } { towards }
roundabout-on-foot = at { the-roundabout }, { keeping } and take { nth-exit } { onto }
enter-roundabout = enter { the-roundabout }
leave-roundabout = leave the roundabout { onto } { towards }

## On foot, by bike and by boat. For stairs, $way is `up`, `down` or `none`.

stairs = { turning-and } { $way ->
    [up] go up the stairs
    [down] go down the stairs
   *[none] take the stairs
}
escalator = { turning-and } take the escalator
lift = { turning-and } take the lift
crossing = { turning-and } { $road ->
    [none] cross the road
   *[other] cross { $road }
}
ferry = take the ferry { $road ->
    [none] { "" }
   *[other] ({ $road })
}
# $direction is a point of the compass.
leave-ferry = leave the ferry and head { compass } { on }
push = get off and push your bike { on }
ride = get back on your bike and continue { on }
# $clause is one of the manoeuvres above.
and-push = { $clause }, and push your bike
and-ride = { $clause }, and get back on your bike

## Arriving. $direction is the side of the road: `left`, `right`, or `straight` if it is neither.

arrive = arrive at { the-stop } { stop-side }
arrived = you have arrived at { the-stop } { stop-side }
arrive-ahead = in { distance }, you will arrive at { the-stop } { stop-side }
then-arrive = { $clause }, then you will arrive at { the-stop } { stop-side }

## Spoken. A distance is a $number of one $unit: `metre`, `kilometre`, `foot`, `yard` or `mile`.

ahead = in { distance }, { $clause }
then = { $clause }, then { $next }
carry-on = continue { on } for { distance }

## Others

sentence = { $clause }.
# A road whose number has no letters.
numbered-road = route { $road }
# Beside an exit's number on a banner.
exit-label = Exit
