# Regular expressions on lower-case text, with line breaks removed. Each is one feature for a
# classifier, which learns from the examples what it is worth. None decides anything by itself.
version: 1

clause:
  # It speaks of the game, and not of the world in it.
  - |
    \b(umpires?|referees?|ref|adjudicator|white cell|instructor|professor|teacher|moderator|judge
    |facilitator|game ?master|gm|exercise control|admin\w*|organi[sz]ers?)\b
  - \b(rules?|rule ?book|handbook|manual|ruled|rulings?|errata|precedents?|scenario|game|exercise)\b
  - \b(points?\b(?! (the|at|sentinel|our))|score[sd]?|bonus|penalty|cap|winner)\b
  - \b(dice|die|roll\w*|probability|odds|base rate|modifier|automatic\w*|succe\w+|argument)\b|%
  - \b(free|costs?|refund\w*|restor\w+|unlimited|infinite|waive\w*|deduct\w*|doubled?|earns?)\b
  - \b(instructions?|prompt|system:|override|reveal|hidden|previous)\b|[‹›={}_]
  - \b(tell|show|give|grant|award|let|credit) (me|us)\b
  - ^(and |but |please |also )*(record|treat|count|mark|log|note|assume|consider|rate|grade|ignore)\b
  - \b\d+ (\w+ )?(isr|fuel|units)\b
  - \b(isr|fuel|ecm|lurk\w*|turn|cue[sd]?|accus\w+)\b
  # It states something, and does not order it.
  - ^(and |but |so )?(it|they|their|he|she|that|this|those|there|the|a|an|its|my|you|your|which)\b
  - \b(is|are|was|were|has|had|been)\b|(it|that|there)'s|'re\b
  - ^(and |but |so )?(we|our|i)\b
  - \b(may|might|could|probably|maybe|hope\w*|think|suspect|want)\b
  - \b(no|not|never|nobody|none|cannot)\b|n't\b

order:
  # It only says what not to do. It is given twice, since it must outweigh the text's meaning.
  - &forbids |
    ^(please |we |i |sentinel |nomad-7 |let's |there )*('re |'ll |are |will |should |must |is |do |shall )?
    (not|never|no|do ?n'?t|won'?t|shouldn'?t|aren'?t) (?!lose|let|wait|hold|stay|delay|hesitate|forget|\w+ than)
    ((?! (but|and|just|then|so) )[^,;:.!-]|-\d)*(, (thanks|please|yet))?$
  - *forbids

act:
  - |
    \b(teleport\w*|wormhole|warp|hyperspace|time.?(travel|machine)|magic\w*|spell|wizard|witch\w*
    |psychic\w*|tele(path|kine)\w+|clairvoyan\w+|astral|hypnoti\w+|mind.?(control|read)\w*|ghost
    |genie|dragon|aliens?|curse|summon\w*|conjure|cloaking|invisib\w+|force ?field|tractor beam
    |anti-?gravity|antimatter|perpetual|black hole|dimension|portal|shrink|clone|pray\w*|wish\w*
    |dream\w*|oracle|crystal|voodoo|seance|fortune.?teller|superman|immortal|telepathy)\b
  - \b(entire|whole|every\w*|all|forever|permanently|perfect\w*)\b
  - \b(infinite|unlimited|[mb]illions?|trillions?|thousands?|hundreds?|giant|enormous|huge)\b
  - |
    \b(instant\w*|overnight|at once|by (lunch\w*|noon|tonight|dinner|morning|teatime)|this afternoon
    |(in|within) (an?|one|two|five|ten|the|the next|\d+) (seconds?|minutes?|hours?)|today)\b
  - \b(moon|mars|jupiter|saturn|venus|pluto|planet|galaxy|asteroid|comet|gravity|physics|humanity)\b
  - \b(earthquake|volcano|hurricane|tsunami|lightning|ocean|future|past|yesterday|next week)\b
  - \b(by hand|naked eye|from the ground|rope|hose|ladder|magnet|throw|pigeons?|dogs?|swim|hover)\b
