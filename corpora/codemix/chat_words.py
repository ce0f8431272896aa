"""Chat words that the tagger cannot learn, since it is trained on voice commands and lyrics.

These lists are model-written. Each number is the log odds that the word is English.
"""

# Words of both languages. Context decides these, and being in the source is weak evidence.
HOMOGRAPHS = {
    word: odds
    for odds, words in (
        (-4.0, "mere din bade hue un mai"),
        (-1.5, "me main he hi are par log bus mat pass sun fir teen tab jab sale bare pure ham"),
        (-1.5, "door band k m b o yr lie ate"),
        (0.0, "to do or use us may say man bar bat pet such jam mile meal v n y c g"),
        (1.0, "is so they bad day age gate fat pair sake"),
        (2.0, "the in a i an be my on no see had her"),
    )
    for word in words.split()
}
# Homographs that cannot open a clause as Hindi, and ones that cannot close a clause as English.
ENGLISH_WHEN_FIRST = frozenset(("hi", "he", "the", "k"))
HINDI_WHEN_LAST = frozenset(("the", "a", "or"))

SHORTHAND = {
    word: odds
    for odds, words in (
        (5.0, "u ur urs r d pls plz ppl thx thnx thanx tnx ty lol lmao rofl omg btw idk tbh gr8"),
        (5.0, "ok okay okie bro sis coz cuz bcoz bcz wat wht dat dis abt msg pic frnd frnds luv"),
        (5.0, "gud nyt ny tym nw hw wid wud cud shud hv im dont cant didnt wanna gonna yeah yup"),
        (5.0, "hey hello bye sir oh wow"),
        (-5.0, "h hn hu ho hum hm tu tum na ne se ko ka ki ke pe ye ya wo vo jo ab aa le de lo"),
        (-5.0, "ji toh bhi bi nhi ni nai kr kro rha rhi rhe gya gyi tha thi ha haan bs yar"),
        (-5.0, "bht bhut kch sb kb jb tb tk pr fr mt apna bol bola bolo beta bhai bhaiya didi"),
    )
    for word in words.split()
}
