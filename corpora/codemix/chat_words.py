"""Chat words that the tagger cannot learn, since it is trained on voice commands and lyrics.

These lists are model-written. Each number is the log odds that the word is English.
A change to them changes the tags of folders that are already trained: see `Lexicon.version`.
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
# Hindi makes a verb of an English word with a form of karna or hona.
ENGLISH_AS_STEMS = frozenset(("use", "pass", "jam", "pair"))
_LIGHT_VERBS = (
    "kar kr karo kro karna krna karne krne karta krta karti krti karte krte karke krke karu kru "
    "kare kiya kia ho hua hui hota hoti hote hoga hogi hona hone hogaya hogya"
)
LIGHT_VERBS = frozenset(_LIGHT_VERBS.split())
# Plural participles, after which "the" means "were".
_PARTICIPLES = "rahe rhe rahey gaye gye aaye aye hue huye kiye liye diye karte krte sakte chuke"
HINDI_BEFORE_THE = frozenset(_PARTICIPLES.split())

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
ADDED_IN_VERSION_2 = {
    word: odds
    for odds, words in (
        (5.0, "brb nvm ttyl cya gtg imo imho fyi asap ikr smh wbu hbu wtf np gn tc hbd thnku"),
        (5.0, "sry bday bdy gf bf bff fav dp vry rly tht ths yday tmrw"),
        (-5.0, "q qki kyu kyun mko tko tm pta arre arey"),
        (3.0, "film fan drama hero guy"),  # English, though Hindi lyrics have them too
    )
    for word in words.split()
}
