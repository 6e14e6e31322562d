"""Texting noise. It is applied to both classes alike, so that style predicts no label."""

import random
import re
import unicodedata
from functools import cache

import opencc

UNSPACED_LANGUAGES = frozenset({"zh", "yue", "ja"})

_ABBREVIATIONS = {
    "en": "you=u|are=r|your=ur|to=2|for=4|tonight=2nite|tonight=tonite|tomorrow=tmr|tomorrow=tmrw|"
    "because=cos|because=bc|want to=wanna|going to=gonna|i'm going to=imma|don't=dun|don't=dnt|"
    "myself=meself|myself=my self|people=ppl|please=pls|really=rly|about=abt|with=w|the=da|"
    "just=jus|what=wat|that=dat|right now=rn|i don't know=idk|and=n|have=hav|already=alr|"
    "something=smth|know=noe|think=tink|anymore=no more|been=bin|my=me|thinking=thinkin",
    "fr": "je suis=chui|c'est=c|j'ai=g|pourquoi=pk|beaucoup=bcp|je=j|plus=pu|quoi=koi|que=ke|"
    "demain=2m1|parce que=pcq|tout=tt|vraiment=vrm|pour=pr|ne=|toujours=tjrs|maintenant=mtn",
    "nl": "niet=nie|even=ff|ik=k|het=t|een=n|mijn=mn|gewoon=gwn|misschien=mss|niks=nix|"
    "vanavond=vnv|eigenlijk=eig|weet=wee|dat=da|wat=wa|mezelf=mzelf",
    "es": "que=q|que=k|porque=xq|por=x|quiero=kiero|también=tb|para=pa|de=d|estoy=toy|"
    "mañana=mñn|hoy=oy|nada=na|mucho=mxo|voy=boy",
}
_FILLERS = {
    "en": "lol|haha|tbh|idk|lah|leh|lor|ok|ya|hey|btw|sorry|omg|man|hmm|x|dear|bro|so yeah|da",
    "fr": "mdr|bref|voilà|genre|dsl|jsp|wesh|bon",
    "nl": "haha|ofzo|sorry|joh|nou ja|hoor|pff",
    "es": "jaja|bueno|pues|wey|nose|perdón|tío",
    "zh": "哈哈|唉|嗯|啊|呵呵|那个|[泪]",
    "yue": "哈哈|唉|囉|lol|其實|btw",
    "ja": "w|笑|えっと|なんか|あの|うーん",
}
_TIMES_AND_PLACES = {
    "en": "its 10pm|im at home|on the bus now|at 11.30|im in my room|2am here|at the station",
    "fr": "il est 22h|je suis chez moi|dans le bus là",
    "nl": "het is 22u|ik ben thuis|zit in de bus",
    "es": "son las 10|estoy en casa|voy en el bus",
    "zh": "现在十点|我在宿舍|在地铁上",
    "yue": "而家十點|我喺屋企|搭緊車",
    "ja": "今22時|家にいます|電車の中",
}
_EMOJI = ("😭", "🙂", "😂", ":)", ":(", "...", "!!", "💔", "🙏", "~", "😅")
_QUOTES = ('""', "“”", "''", "「」", "()")
_PUNCTUATION = re.compile(r"[.,!?'’，。！？、]")


def add_noise(text: str, language: str, rng: random.Random) -> str:
    if language in _ABBREVIATIONS and rng.random() < 0.4:
        text = _abbreviate(text, language, rng)
    if language not in UNSPACED_LANGUAGES and rng.random() < 0.3:
        text = _add_typos(text, rng)
    if language in {"zh", "yue"} and rng.random() < 0.25:
        text = _get_converter("s2t" if language == "zh" else "t2s").convert(text)
    if language in {"fr", "es"} and rng.random() < 0.3:
        text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode() or text
    if rng.random() < 0.35:
        text = _PUNCTUATION.sub(lambda match: "" if match[0] in "'’" else " ", text).strip() or text
    elif text[-1].isalnum() and rng.random() < 0.4:
        text += "。" if language in UNSPACED_LANGUAGES else "."
    for options, probability in ((_FILLERS, 0.15), (_TIMES_AND_PLACES, 0.04)):
        if rng.random() < probability:
            text = " ".join(rng.sample([text, rng.choice(options[language].split("|"))], 2))
    if rng.random() < 0.08:
        text += " " + rng.choice(_EMOJI)
    if rng.random() < 0.04:
        text = text.join(rng.choice(_QUOTES))
    return text


@cache
def _get_converter(name: str) -> opencc.OpenCC:
    return opencc.OpenCC(name)


def _abbreviate(text: str, language: str, rng: random.Random) -> str:
    text = text.lower()
    for pair in _ABBREVIATIONS[language].split("|"):
        word, short = pair.split("=")
        if word in text and rng.random() < 0.55:
            text = re.sub(rf"\b{word}\b", short, text) or text
    return text


def _add_typos(text: str, rng: random.Random) -> str:
    words = text.split(" ")
    for index, word in enumerate(words):
        if len(word) > 3 and rng.random() < 0.14:
            at = rng.randrange(1, len(word) - 1)
            pair = word[at : at + 2]
            typo = rng.choice([pair[1], pair[::-1], pair[0] + pair, rng.choice("aeious") + pair[1]])
            words[index] = word[:at] + typo + word[at + 2 :]
    return " ".join(words)
