"""Choose one candidate place for each label, so that none clash."""

from __future__ import annotations

import numpy as np

from .canvas import Array
from .shapes import Shapes, clashes

# Costs, in the points that a label would travel to avoid them
_COST_OF_EVICTING = 400.0
_TOLERABLE = 20.0
_LEFT_OUT = 1e6
#: The search is bounded by a count of trials, never by a clock
_TRIALS = 400
_EVICTIONS = 600
_FEW_EVICTIONS = 40


class Search:
    """
    Greedy placement, then evictions until all have a place, then better places.
    """

    def __init__(self, candidates: Shapes, cost: Array) -> None:
        # Most places are ruled out, and the rest go cheapest first.
        self._counts = np.isfinite(cost).sum(axis=1).tolist()
        order = np.argsort(cost, axis=1, kind="stable")[:, : max(1, *self._counts)]
        rows = np.arange(len(cost))[:, None]
        self.candidates, self.cost = candidates[rows, order], cost[rows, order]
        self.choice = np.full(len(cost), -1)
        self.paid = np.full(len(cost), _LEFT_OUT)
        self.ideal = self.cost[:, 0]
        self._each = [self.candidates[label] for label in range(len(cost))]

        kept = self.candidates
        low = np.fmin(kept.centre - kept.half, kept.start).min(axis=1)
        high = np.fmax(kept.centre + kept.half, kept.start).max(axis=1)
        near = ((low[:, None] < high) & (high[:, None] > low)).all(axis=2)
        np.fill_diagonal(near, False)
        self._near = [np.flatnonzero(row).tolist() for row in near]
        self._hits: dict[tuple[int, int, int], Array] = {}
        self._bits: dict[tuple[int, int, int], int] = {}

    def run(self, is_last_try: bool) -> None:
        self._place_the_uncontested()
        for label in np.flatnonzero(self.choice < 0).tolist():
            self._settle(label)
        self._make_room(_EVICTIONS if is_last_try else _FEW_EVICTIONS)
        if not is_last_try and (self.choice < 0).any():
            return
        self._give_precedence()
        trials = _TRIALS
        for _ in range(4):
            regret = self.paid - self.ideal
            for label in np.argsort(-regret, kind="stable").tolist():
                if (
                    self.choice[label] >= 0
                    and regret[label] > _TOLERABLE
                    and trials > 0
                ):
                    trials -= self._push_in(label)
            before = self.paid.sum()
            for label in np.flatnonzero(self.paid > self.ideal).tolist():
                self._settle(label)
            if self.paid.sum() == before and (regret <= _TOLERABLE).all():
                break
        self._give_precedence()

    def _give_precedence(self) -> None:
        """
        After this, a label is left out only if more important ones block its
        every place.
        """
        for label in range(len(self.cost)):
            if self.choice[label] >= 0:
                continue
            others, hits, cost = self._options(label)
            price = cost + _COST_OF_EVICTING * hits.sum(axis=0)
            price[hits[others < label].any(axis=0)] = np.inf
            if np.isfinite(price[best := int(price.argmin())]):
                self._take(label, best, others[hits[:, best]])

    def _take(self, label: int, candidate: int, evicted: Array) -> None:
        self.choice[label], self.paid[label] = candidate, self.cost[label, candidate]
        self.choice[evicted] = -1
        for other in evicted.tolist():
            self._settle(other)

    def _place_the_uncontested(self) -> None:
        """
        In one step, give their best place to the labels that no one competes with.
        """
        best = self.cost.argmin(axis=1)
        wishes = self.candidates[np.arange(len(best)), best]
        contested = clashes(wishes[:, None], wishes)
        np.fill_diagonal(contested, False)
        free = ~contested.any(axis=1) & np.isfinite(self.ideal)
        self.choice[free], self.paid[free] = best[free], self.ideal[free]

    def _make_room(self, evictions: int) -> None:
        """
        A label that is left out evicts others, which get harder to evict each
        time. The state kept is the one that leaves out the least important.
        """
        tenure = np.ones(len(self.cost))
        best = self._state()
        for _ in range(evictions):
            waiting = np.flatnonzero((self.choice < 0) & np.isfinite(self.ideal))
            if not len(waiting):
                return
            label = waiting[0]
            others, hits, cost = self._options(label)
            candidate = int((tenure[others] @ hits + cost / _COST_OF_EVICTING).argmin())
            tenure[label] += 1
            self._take(label, candidate, others[hits[:, candidate]])
            best = min(best, self._state(), key=lambda state: state[0])
        _, self.choice, self.paid = best

    def _state(self) -> tuple[list[bool], Array, Array]:
        return (self.choice < 0).tolist(), self.choice.copy(), self.paid.copy()

    def _neighbours(self, label: int) -> list[tuple[int, int, int]]:
        """
        For each placed label within reach, the key to the candidates that it hits.
        """
        choice = self.choice.tolist()
        keys = [(label, k, choice[k]) for k in self._near[label] if choice[k] >= 0]
        if new := [key for key in keys if key not in self._hits]:
            _, rows, columns = np.array(new).T
            hits = clashes(
                self._each[label], self.candidates[rows[:, None], columns[:, None]]
            )
            packed = np.packbits(hits, axis=1, bitorder="little")
            for key, row, bits in zip(new, hits, packed, strict=True):
                self._hits[key] = row
                self._bits[key] = int.from_bytes(bits.tobytes(), "little")
        return keys

    def _options(self, label: int) -> tuple[Array, Array, Array]:
        """
        The placed neighbours, which of them each candidate hits, and its cost.
        """
        keys, cost = self._neighbours(label), self.cost[label]
        hits = np.array([self._hits[key] for key in keys], bool).reshape(-1, len(cost))
        return np.array([key[1] for key in keys], int), hits, cost

    def _settle(self, label: int) -> None:
        """
        Take the cheapest free place: the lowest bit that no neighbour has set.
        """
        blocked = 0
        for key in self._neighbours(label):
            blocked |= self._bits[key]
        best = (~blocked & (blocked + 1)).bit_length() - 1
        is_free = best < self._counts[label]
        self.choice[label], self.paid[label] = (
            (best, self.cost[label, best]) if is_free else (-1, _LEFT_OUT)
        )

    def _push_in(self, label: int) -> int:
        """
        Try for a better place at the neighbours' expense. Returns the trials spent.
        """
        others, hits, cost = self._options(label)
        count = hits.sum(axis=0)
        promise = np.where(count <= 3, cost + 15 * count, np.inf)
        tried: set[bytes] = set()
        for candidate in np.argsort(promise, kind="stable"):
            if promise[candidate] >= self.paid[label] or len(tried) >= 5:
                break
            moved = others[hits[:, candidate]]
            if moved.tobytes() in tried:
                continue
            tried.add(moved.tobytes())
            left_out, choice, paid = self._state()
            self._take(label, candidate, moved)
            if not any(left_out):
                self._make_room(3)
            if ((self.choice < 0).tolist(), self.paid.sum()) < (left_out, paid.sum()):
                break
            self.choice, self.paid = choice, paid
        return len(tried)
