"""rs3 and rs4, the XML of RSTTool and rstWeb.

Confidences and exact spacing go in a comment after the root element. Attributes would not do:
rst2dep takes a group for a root unless it has exactly four.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree

from perenos_core.errors import InputError
from perenos_core.files import write_whole
from rst.formats.attachments import Builder, Unit
from rst.formats.losses import losses
from rst.tree import SPAN, Document, Node, Relation, SecondaryEdge, Signal

_VERSION = 1
_MARK = " perenos "
_TWO_HYPHENS = r"-\u002d"  # A comment cannot hold them as they are.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# rstWeb cannot open a file unless it declares a relation of each type.
_FALLBACKS = (Relation("elaboration", False), Relation("joint", True))


@dataclass
class _Extras:
    """What the comment holds, by node id."""

    version: int = _VERSION
    gaps: dict[str, str] = field(default_factory=dict)
    """The space before a segment, where it is not the usual; `end` is that after the last."""
    texts: dict[str, str] = field(default_factory=dict)
    """Segments with characters that XML cannot hold."""
    confidence: dict[str, float] = field(default_factory=dict)
    nuclei: list[str] = field(default_factory=list)
    """The members of multinuclear groups with mixed relations."""


def _legal(text: str) -> str:
    return _NOT_XML.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def _parse(path: Path) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True)
    try:
        root = etree.fromstring(path.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"not well-formed XML ({error.msg}); mend it there", path, error.lineno) from None
    if (
        "<!ENTITY" in etree.tostring(root.getroottree(), encoding="unicode")
        and root.getroottree().docinfo.doctype
    ):
        raise InputError("it declares XML entities, which are never resolved; write their text out", path)
    for entity in root.iter(etree.Entity):
        raise InputError(
            f"the entity {entity.text} is never resolved; write its text out", path, entity.sourceline
        )
    if root.tag != "rst":
        raise InputError(f"the root element is <{root.tag}>, not <rst>; give an rs3 or rs4 file", path)
    return root


def _read_extras(root: etree._Element, path: Path) -> _Extras:
    for comment in root.itersiblings():
        if comment.text and comment.text.startswith(_MARK):
            try:
                extras = _Extras(**json.loads(comment.text.removeprefix(_MARK)))
                if (
                    extras.version == _VERSION
                    and not "".join(extras.gaps.values()).strip()
                    and all(isinstance(text, str) for text in [*extras.texts.values(), *extras.nuclei])
                    and all(0 <= value <= 1 for value in extras.confidence.values())
                ):
                    return extras
            except (ValueError, TypeError, AttributeError, RecursionError):
                pass
            fault = (
                f"the closing comment is damaged or not of version {_VERSION}; delete it or upgrade Perenos"
            )
            raise InputError(fault, path, comment.sourceline)
    return _Extras()


def _read_units(root: etree._Element, path: Path, document: Document) -> dict[str, Unit]:
    """Read the relations into the document, and return the segments and groups by id."""
    schemas = set()
    for element in root.iter("rel"):
        name, kind = element.get("name", "").strip(), element.get("type", "").lower()
        if not kind:
            schemas.add(name)
        elif name and name != SPAN:
            document.relations.append(Relation(name, kind == "multinuc"))
    declared = {name.lower(): name for name in (SPAN, *schemas, *(name for name, _ in document.relations))}
    declared |= {name: name for name, _ in document.relations}
    units: dict[str, Unit] = {}
    no_zero = root.find(".//*[@id='0']") is None
    for element in root.iter("segment", "group"):
        name, line = element.get("id", "").strip(), element.sourceline
        parent, relation = (
            element.get("parent", "").strip() or None,
            element.get("relname", "").strip() or SPAN,
        )
        parent = None if parent == "0" and no_zero else parent
        if parent and relation not in declared and relation.lower() not in declared:
            fault = f"node {name!r} has the undeclared relation {relation!r}; add it to <relations>"
            raise InputError(fault, path, line)
        kind = "segment" if element.tag == "segment" else element.get("type", SPAN).lower()
        unit = Unit(name, kind, parent, declared.get(relation) or declared.get(relation.lower(), SPAN), line)
        if (twin := units.setdefault(name, unit)) is not unit or not name:
            if (
                not name
                or kind == "segment"
                or (twin.kind, twin.parent, twin.relation) != (kind, parent, relation)
            ):
                raise InputError(
                    f"the node id {name!r} is empty or taken; give each node its own", path, line
                )
            document.repairs.append(f"group {name} is listed twice")
    return units


def read_rs3(path: Path) -> Document:
    """Read an rs3 or rs4 file. Segments are in the order of the file, whatever their ids."""
    root, document = _parse(path), Document(path.stem, "", [])
    units, extras = _read_units(root, path, document), _read_extras(root, path)
    for name in units.keys() & extras.nuclei:
        units[name].nucleus = True
    texts: list[str] = []
    gaps, space = [], ""
    for element in root.iter("segment"):
        name, raw = element.get("id", "").strip(), "".join(map(str, element.xpath(".//text()")))  # type: ignore[arg-type]
        if _legal(exact := extras.texts.get(name, "")) == raw:
            raw = exact
        if text := raw.strip():
            space += raw[: len(raw) - len(raw.lstrip())]
            gaps.append(extras.gaps.get(name, (space if "\n" in space else " ") if texts else ""))
            units[name].core = Node(len(texts), len(texts) + 1)
            texts.append(text)
            space = raw[len(raw.rstrip()) :]
    document.roots = Builder(path, document.relations, document.repairs).roots(units)
    document.set_text(texts, [*gaps, extras.gaps.get("end", "")])
    for name, confidence in extras.confidence.items():
        if name in units and (node := units[name].core):
            node.confidence = confidence
    _read_graph(root, path, units, document)
    return document


def _read_graph(root: etree._Element, path: Path, units: dict[str, Unit], document: Document) -> None:
    """Read what rs4 adds."""

    def node(element: etree._Element, key: str) -> Node:
        unit = units.get(element.get(key, ""))
        if not unit or not unit.core or not unit.whole:
            fault = f"a {element.tag}'s {key} is node {element.get(key)!r}, which does not exist; remove it"
            raise InputError(fault, path, element.sourceline)
        return unit.whole if element.tag == "signal" and unit.relation != SPAN else unit.core

    edges = {}
    for element in root.iter("secedge"):
        edge = SecondaryEdge(node(element, "source"), node(element, "target"), element.get("relname", ""))
        document.secondary_edges.append(edge)
        edges[f"{element.get('source')}-{element.get('target')}"] = edges[element.get("id", "-")] = edge
    for element in root.iter("sig"):
        document.signal_types[element.get("type", "")] = element.get("subtypes", "").split(";")
    for element in root.iter("signal"):
        numbers = element.get("tokens", "").replace(",", " ").split()
        if not all(re.fullmatch("[0-9]{1,9}", number) for number in numbers):
            fault = f"a signal has the tokens {element.get('tokens')!r}; give numbers with commas between"
            raise InputError(fault, path, element.sourceline)
        source = edges.get(element.get("source", "")) or node(element, "source")
        kinds = element.get("type", ""), element.get("subtype", "")
        document.signals.append(
            Signal(source, *kinds, tuple(int(n) - 1 for n in numbers), element.get("status"))
        )


def _add(parent: etree._Element, tag: str, attributes: dict[str, str]) -> etree._Element:
    return etree.SubElement(parent, tag, {key: _legal(value) for key, value in attributes.items()})


def _write_header(header: etree._Element, document: Document, graph: bool) -> None:
    relations = document.declarations()
    types = {relation.multinuclear for relation in relations}
    names = {relation.name for relation in relations}
    for name, multinuclear in _FALLBACKS:
        if multinuclear not in types:
            relations.append(
                Relation(
                    f"{name}-{'multinuc' if multinuclear else 'rst'}" if name in names else name, multinuclear
                )
            )
    listing = etree.SubElement(header, "relations")
    for name, multinuclear in relations:
        _add(listing, "rel", {"name": name, "type": "multinuc" if multinuclear else "rst"})
    if graph and document.signal_types:
        listing = etree.SubElement(header, "sigtypes")
        for name, subtypes in document.signal_types.items():
            _add(listing, "sig", {"type": name, "subtypes": ";".join(subtypes)})


def _write_graph(body: etree._Element, document: Document, node_ids: dict[Node, str]) -> None:
    ids: dict[Node | SecondaryEdge, str] = dict(node_ids.items())
    if document.secondary_edges:
        listing = etree.SubElement(body, "secedges")
        for edge in document.secondary_edges:
            source, target = ids[edge.source], ids[edge.target]
            ids[edge] = f"{source}-{target}"
            _add(
                listing,
                "secedge",
                {"id": ids[edge], "source": source, "target": target, "relname": edge.relation},
            )
    if document.signals:
        listing = etree.SubElement(body, "signals")
        for signal in document.signals:
            tokens = ",".join(str(token + 1) for token in signal.tokens)
            cells = {
                "source": ids[signal.source],
                "type": signal.type,
                "subtype": signal.subtype,
                "tokens": tokens,
            }
            _add(listing, "signal", cells | ({"status": signal.status} if signal.status else {}))


def node_ids(document: Document) -> dict[Node, str]:
    """The ids that rs3 files get: EDUs from 1 in text order, then groups."""
    nodes = sorted(document.walk(), key=lambda node: not node.is_edu)
    return {node: str(number) for number, node in enumerate(nodes, 1)}


def _links(
    document: Document, ids: dict[Node, str]
) -> tuple[dict[Node, dict[str, str]], list[dict[str, str]]]:
    """Each node's parent and relation, and the span groups that are added to keep satellites apart."""
    multinuclear = {name for name, is_multinuclear in document.declarations() if is_multinuclear}
    links, added = {}, []
    for node in ids:
        nucleus = next((child for child in node.children if child.nucleus), node)
        parent, target = ids[node], ids[nucleus]
        # A satellite whose relation has both types would pass for a nucleus of the list that it points to.
        if nucleus.is_multinuclear and any(
            not c.nucleus and c.relation in multinuclear for c in node.children
        ):
            added.append(
                {"id": str(len(ids) + len(added) + 1), "type": SPAN, "parent": parent, "relname": SPAN}
            )
            parent = target = added[-1]["id"]
        for child in node.children:
            links[child] = {"parent": parent if child.nucleus else target, "relname": child.relation}
    return links, added


def _write_nodes(body: etree._Element, document: Document, ids: dict[Node, str]) -> _Extras:
    extras, (links, added) = _Extras(), _links(document, ids)
    for node, name in ids.items():
        if node.is_edu:
            text = document.text_of(node)
            _add(body, "segment", {"id": name} | links.get(node, {})).text = _legal(text)
            if _NOT_XML.search(text):
                extras.texts[name] = text
        else:
            kind = "multinuc" if node.is_multinuclear else SPAN
            _add(body, "group", {"id": name, "type": kind} | links.get(node, {}))
            if node.is_multinuclear and len({child.relation for child in node.children}) > 1:
                extras.nuclei += [ids[child] for child in node.children]
        if node.confidence is not None:
            extras.confidence[name] = round(float(node.confidence), 4)
    for attributes in added:
        _add(body, "group", attributes)
    *gaps, last = document.gaps()
    extras.gaps = {str(n): gap for n, gap in enumerate(gaps, 1) if gap != (" " if n > 1 else "")}
    extras.gaps |= {"end": last} if last else {}
    return extras


def write_rs3(document: Document, path: Path) -> list[str]:
    """Write rs3, or rs4 if the path ends so. Returns what the file could not hold, a line each."""
    graph = path.suffix.lower() == ".rs4"
    root, ids = etree.Element("rst"), node_ids(document)
    _write_header(etree.SubElement(root, "header"), document, graph)
    body = etree.SubElement(root, "body")
    extras = _write_nodes(body, document, ids)
    if graph:
        _write_graph(body, document, ids)
    etree.indent(root, "\t")
    with write_whole(path) as file:
        print(etree.tostring(root, encoding="unicode"), file=file)
        if extras != _Extras():
            print(f"<!--{_MARK}{json.dumps(vars(extras)).replace('--', _TWO_HYPHENS)} -->", file=file)
    lost = [] if graph else losses([document], "edges", "signals")
    if extras.texts:
        lost.append(f"control characters in EDUs {', '.join(extras.texts)} (only Perenos reads them back)")
    return lost
