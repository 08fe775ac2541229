from dataclasses import replace

import pytest

import ecrf
from ecrf.api.correcting import learning
from ecrf.api.correcting.learning import Learner, list_corrections


class InProcess:
    """Stands for the workers, and counts its tasks."""

    count = 0

    def run(self, work, shared, item, *, name):
        self.count += 1
        return work(shared, item)


@pytest.fixture(scope="module")
def editor(make_editor):
    spans = (ecrf.Span("plant", 0, 5), ecrf.Span("height", 7, 12))
    kind = ecrf.Kind(name="sighting", attributes={"plant": {"role": "key"}, "height": {}, "place": {}})
    return make_editor(ecrf.train(kind, [ecrf.Example("Sedge, 40 cm", spans), ecrf.Example("Reeds, 90 cm", spans)]))


def test_a_users_kind_learns_a_label_and_only_untouched_drafts_change(editor, make_editor, tmp_path):
    drafts = editor.paste("Sedge, 40 cm, at Ely\nRush, 20 cm, at Soham\nFlag, 70 cm, at March").drafts
    drafts = [editor.mark(drafts[0], "place", "at Ely"), drafts[1], replace(drafts[2], marks=(ecrf.Span("", 16, 21),))]
    learner = Learner(InProcess())
    learnt = make_editor(learner.recall("sighting", learner.learn(editor.extractor, drafts[:2])))
    again = learnt.reread(drafts)
    assert again[1].result.record["place"] == ["at Soham"]
    assert (again[0], again[2]) == (drafts[0], drafts[2])
    assert editor.reread(drafts) == drafts
    ecrf.write(list_corrections(editor.extractor, drafts[:2]), tmp_path / "corrections.xml")
    assert ecrf.evaluate(learnt.extractor, tmp_path / "corrections.xml").field_f1 == 1


def test_few_models_are_kept_and_a_lost_one_is_learnt_under_its_old_key(editor, monkeypatch):
    monkeypatch.setattr(learning, "MAX_LEARNT_MODELS", 1)
    first, second = (replace(draft, confirmed=True) for draft in editor.paste("Rush, 20 cm\nFlag, 70 cm").drafts)
    learner = Learner(workers := InProcess())
    key = learner.learn(editor.extractor, [first])
    assert (learner.learn(editor.extractor, [first]), workers.count) == (key, 1)
    learner.learn(editor.extractor, [second])
    with pytest.raises(ecrf.NotFoundError):
        learner.recall("sighting", key)
    assert (learner.learn(editor.extractor, [first]), workers.count) == (key, 3)


def test_no_corrections_and_too_many_are_refused(editor, monkeypatch):
    [draft] = editor.paste("Rush, 20 cm").drafts
    with pytest.raises(ecrf.InputError, match="nothing to learn"):
        Learner(InProcess()).learn(editor.extractor, [draft])
    monkeypatch.setattr(learning, "MAX_LEARNT_CHARACTERS", 5)
    with pytest.raises(ecrf.LimitError, match="ecrf train"):
        Learner(InProcess()).learn(editor.extractor, [replace(draft, confirmed=True)])
