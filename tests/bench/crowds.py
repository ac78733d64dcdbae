"""Thirty days in one action for 200 villagers and for 2,000; the forecast; and one table beside another's replay."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import combinations
from statistics import median

from diseases.systems import SYSTEMS
from tests.bench import campaigns
from tests.bench.measuring import COLD, compare, fresh_server, medians, megabytes, once

# Two starter diseases of each system that last, so that there is much to count.
LINGERING = {
    "pestilence": ("lantern-eye", "bilge-gut"),
    "staged": ("malady", "rot"),
    "wounds": ("influenza", "marsh-ague"),
    "pf2e": ("malaria", "tuberculosis"),
    "dnd5e": ("cackle-fever", "sewer-plague"),
}


def village(server, rules, size):
    campaign = server.api.campaign(rules)
    roster = "name,group,auto roll\n" + "".join(f"v{n},Village,yes\n" for n in range(size))
    assert server.gm.submit(f"{campaign.pages}/roster", {"file": roster.encode()}, confirm=1).status_code == 204
    people = [f"v{n}" for n in range(size)]
    campaign.post("exposure", characters=people, disease=LINGERING[rules][0], secret=False)
    return campaign, people


def month(rules, size, outbreak):
    with fresh_server() as server:
        campaign, people = village(server, rules, size)
        plan = {"type": "plan", "kind": "outbreak", "characters": people} if outbreak else {"type": "rest"}
        head, memory = campaign.state()["seq"], megabytes(server)
        time = once(lambda: campaign.send(plan | {"duration": "30d"}))
        return time, megabytes(server) - memory, campaign.state()["seq"] - head


def with_a_carer(server, rules, action):
    """A week in bed with each starter disease, and with each pair of them."""
    starters = [one.id for one in SYSTEMS[rules].starters]
    campaign = server.api.campaign(rules).add("bo")
    slowest = {}
    for number in (1, 2):
        for diseases in combinations(starters, number):
            who = campaign.post("character", name="ann")["id"]
            for disease in diseases:
                campaign.post("ruling", character=who, disease=disease, stage=2 if rules in ("staged", "wounds") else 1)
            path = f"{campaign.path}/characters/{who}/forecast?duration=7d&activity=resting&carer=bo"
            taken = once(partial(server.api.call, "GET", path))  # A refusal fails the benchmark.
            slowest[number] = max(slowest.get(number, 0), taken)
    compare(f"{rules}: a week with a carer, the slowest disease, against an action", slowest[1], *medians(action), 20)
    compare(f"{rules}:   the slowest pair of diseases, against the work limit", slowest[2], 1000, 1)


def run():
    for rules, outbreak in [*((rules, False) for rules in SYSTEMS), ("wounds", True)]:
        small, large = (month(rules, size, outbreak) for size in (200, 2000))
        what = f"{rules}: 30 days' {'outbreak' if outbreak else 'rest'}, 2,000 against 200"
        print(f"{what}: {large[2]:,} events against {small[2]:,}")
        compare("  time (linear is 10x)", large[0], small[0], 12)
        compare("  memory gained", large[1], small[1], 12, "MB")
    with fresh_server(COLD) as server:
        for rules, (first, second) in LINGERING.items():
            campaign, idle = server.api.campaign(rules).add("ann"), server.api.campaign(rules).add("ann")
            action, forecast = partial(idle.post, "time", duration="1s"), "/characters/ann/forecast?activity=resting"
            campaign.post("ruling", character="ann", disease=first, stage=1 if rules == "dnd5e" else 2)
            times = medians(partial(campaign.get, f"{forecast}&duration=30d"), action, runs=9)
            compare(f"{rules}: a 30-day forecast, against an action", *times, 20)
            campaign.post("ruling", character="ann", disease=second, stage=2)
            (week,) = medians(partial(campaign.get, f"{forecast}&duration=7d"), runs=5)
            compare(f"{rules}: a week of two diseases, against the work limit", week, 1000, 1)
            if SYSTEMS[rules].has_carers:
                with_a_carer(server, rules, action)
        long = campaigns.load(server, "staged", 100_000)
        server.kill()
        server.start()
        (calm,) = medians(action)
        with ThreadPoolExecutor(1) as pool:
            replaying, times = pool.submit(long.state), []
            while not replaying.done():
                times.append(once(action))
        print(
            f"An action during another table's cold replay: "
            f"median {median(times):.0f} ms, worst {max(times):.0f} ms; {calm:.0f} ms otherwise"
        )
