import re

import pytest

XML = '<?xml version="1.0" encoding="UTF-8"?>\n<{0} {1} xmlns="http://framenet.icsi.berkeley.edu">{2}</{0}>'
# Each word has its tag. An element is in brackets, after its name, grammatical function and phrase type.
UNITS = {
    ("Self_motion", "run.v", "BNC"): [
        "Then/AV0 [Self_mover,Ext,NP the/AT0 farm/NN1 dog/NN1-VVB] *ran/VVD"
        " [Goal,Dep,PP out/AVP to/PRP the/AT0 gate/NN1 of/PRF it/PNP] and/CJC sat/VVD ./PUN",
        "[Self_mover,Ext,NP We/PNP] *ran/VVD [Time,Dep,AVP yesterday/AV0] ./PUN",
    ],
    ("Cause_harm", "hit.v", "PENN"): [
        "[Agent,Ext,NP Ann/np 's/pos boys/nns] *hit/VVD [Victim,Obj,NP him/pp]"
        " [Manner,Dep,AVP hard/rb] ./sent",
        "[Agent,Ext,NP She/pp] *hits/VVZ [Victim,Obj,NP flies/nns] [Oddity,Dep,AVP so/rb] ./sent",
    ],
    ("Statement", "say.v", "BNC"): [
        "[Speaker,Ext,NP He/PNP] *said/VVD [Message,Dep,Sfin that/CJT it/PNP had/VHD gone/VVN] ./PUN"
    ],
    ("Statement", "claim.n", "BNC"): ["[Speaker,Gen,Poss Her/DPS] *claim/NN1 stood/VVD ./PUN"],
}
RELATIONS = {
    "Inheritance": [("Intentionally_act.Agent", "Chores.Doer"), ("Chores.Doer", "Sweeping.Sweeper")],
    "Using": [("Motion.Theme", "Sweeping.Sweeper"), ("Motion.Theme", "Gliding.Glider")],
}


def sentence_xml(marked, tagset, attributes=""):
    text, layers = "", dict.fromkeys((tagset, "FE", "GF", "PT", "Target"), "")
    for token in marked.split():
        if token.startswith("["):
            names, opened = token[1:].split(","), len(text)
            continue
        star, form, tag, closed = re.fullmatch(r"(\*?)(.+)/(.+?)(\]?)", token).groups()
        start, text = len(text), f"{text}{form} "
        labels = [(tagset, start, tag), *([("Target", start, "Target")] if star else [])]
        labels += zip(("FE", "GF", "PT"), [opened] * 3, names, strict=True) if closed else []
        for layer, first, name in labels:
            layers[layer] += f'<label end="{len(text) - 2}" start="{first}" name="{name}"/>'
    layers["FE"] += '<label itype="INI" name="Source"/>'
    tags, *rest = (f'<layer rank="1" name="{name}">{labels}</layer>' for name, labels in layers.items())
    return (
        f'<sentence ID="1"><text>{text}</text><annotationSet status="UNANN" ID="1">{tags}</annotationSet>'
        f'<annotationSet status="MANUAL" ID="2" {attributes}>{"".join(rest)}</annotationSet></sentence>'
    )


@pytest.fixture(scope="session")
def framenet_folder(tmp_path_factory):
    """A FrameNet of a few sentences of our own, in the files of release 1.7."""
    folder = tmp_path_factory.mktemp("nltk") / "corpora" / "framenet_v17"

    def write(name, *parts):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(XML.format(*parts))

    index = '<lu hasAnnotation="false" name="lope.v" ID="99"/>'
    for number, ((frame, unit, tagset), sentences) in enumerate(UNITS.items()):
        index += f'<lu hasAnnotation="true" frameName="{frame}" name="{unit}" ID="{number}"/>'
        body = "".join(sentence_xml(each, tagset) for each in sentences)
        write(
            f"lu/lu{number}.xml",
            "lexUnit",
            f'name="{unit}" frame="{frame}"',
            f"<subCorpus>{body}</subCorpus>",
        )
        definition = "&lt;def-root&gt;The &lt;fen&gt;Self_mover&lt;/fen&gt; moves. More.&lt;/def-root&gt;"
        element = f'<FE name="Self_mover"><definition>{definition}</definition></FE>'
        write(f"frame/{frame}.xml", "frame", f'name="{frame}"', element)
    write("luIndex.xml", "luIndex", "", index)
    names = 'luName="go.v" frameName="Motion"'
    write(
        "fulltext/a.xml",
        "fullTextAnnotation",
        "",
        sentence_xml("[Theme,Ext,NP It/prp] *went/vbd", "PENN", names),
    )
    relation = (
        '<frameRelation superFrameName="{0}" subFrameName="{2}">'
        '<FERelation superFEName="{1}" subFEName="{3}"/></frameRelation>'
    )
    kinds = (
        f'<frameRelationType name="{kind}">'
        + "".join(relation.format(*".".join(pair).split(".")) for pair in pairs)
        + "</frameRelationType>"
        for kind, pairs in RELATIONS.items()
    )
    write("frRelation.xml", "frameRelations", "", "".join(kinds))
    return folder
