### What differs from `en.ftl` in the United States.

onto = { $way ->
    [named] onto { $road }
    [path] onto the path
    [cycleway] onto the bike path
   *[none] { "" }
}
on = { $way ->
    [named] on { $road }
    [path] on the path
    [cycleway] on the bike path
    [stairs] on the stairs
   *[none] { "" }
}
towards = { $destination ->
    [none] { "" }
   *[other] toward { $destination }
}
distance = { $unit ->
   *[metre] { $number } meters
    [kilometre] { $number ->
        [one] { $number } kilometer
       *[other] { $number } kilometers
    }
    [foot] { $number } feet
    [yard] { $number } yards
    [mile] { miles }
}
depart-turning-round = turn around and head { compass } { on }
lift = { turning-and } take the elevator
push = get off and walk your bike { on }
and-push = { $clause }, and walk your bike
