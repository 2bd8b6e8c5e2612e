"""A class on one small server: `python -m benchmarks.load`. It starts its own server."""

import asyncio
import random
import time

import numpy as np
import psutil

from benchmarks.tables import table
from benchmarks.visitor import Visitor
from featsel_ui.visit import GRACE_SECONDS
from tests.browser.driver import server

STUDENTS, ANALYSTS, SECONDS, VISITS = 28, 2, 60, 200
PAUSE_SECONDS = (1, 4)  # between one student's moves
SAMPLES = ("subscribers", "iris", "diabetes", "breast_cancer", "boston")
PAGES = ("filter", "wrapper", "embedded", "lessons")


def csv(rows, columns, seed):
    return table(rows, columns, classes=2, seed=seed).round(4).to_csv(index=False).encode()


async def student(address, seed, until, waits):
    chance = random.Random(seed)
    await asyncio.sleep(chance.uniform(0, 5))
    async with Visitor(address) as visitor:
        waits.append(await visitor.open(chance.choice(PAGES), sample=chance.choice(SAMPLES)))
        while time.monotonic() < until:
            await asyncio.sleep(chance.uniform(*PAUSE_SECONDS))
            if visitor.all("slider") and chance.random() < 0.85:
                waits.append(await visitor.move_a_slider(chance))
            else:
                waits.append(await visitor.open(chance.choice(PAGES)))
        return visitor.errors


async def analyst(address, seed, until, waits):
    async with Visitor(address) as visitor:
        while time.monotonic() < until:
            seed += ANALYSTS
            await visitor.open("")
            await visitor.upload(f"{seed}.csv", await asyncio.to_thread(csv, 5000, 40, seed))
            waits.append(await visitor.open("compare"))
            assert visitor.says("Expect"), "Compare gave no answer"
        return visitor.errors


async def a_class(address, megabytes):
    until, moves, compares, memory = time.monotonic() + SECONDS, [], [], []
    everyone = asyncio.gather(
        *(student(address, seed, until, moves) for seed in range(STUDENTS)),
        *(analyst(address, seed, until, compares) for seed in range(ANALYSTS)),
    )
    while not everyone.done():
        memory.append(megabytes())
        await asyncio.sleep(0.2)
    errors = [error for own in everyone.result() for error in own]
    median, most = np.quantile(moves, [0.5, 0.95])
    print(f"{STUDENTS + ANALYSTS} visitors for {SECONDS} s: {len(errors)} errors", *errors[:3])
    print(f"  {len(moves)} interactions: median {median:.2f} s, 95% within {most:.2f} s")
    print(f"  {len(compares)} runs of Compare on 5,000 x 40: median {np.median(compares):.0f} s")
    print(f"  peak memory {max(memory):.0f} MB")


async def seconds_until_idle(process):
    start = time.monotonic()
    while await asyncio.to_thread(process.cpu_percent, 0.1) > 20:
        pass
    return time.monotonic() - start


async def stopping(address, process):
    for seed, way in enumerate(("Cancel", "a new upload", "a closed tab")):
        async with Visitor(address) as visitor:
            await visitor.open("")
            await visitor.upload("long.csv", csv(20_000, 80, seed))
            await visitor.open("compare", wait=False)
            await asyncio.sleep(2)
            assert visitor.poll, "there was no work to stop"
            if way == "Cancel":
                await visitor.press("Cancel", wait=False)
            elif way == "a new upload":
                await visitor.open("")
                await visitor.upload("short.csv", csv(100, 4, seed))
            else:
                await visitor.socket.close()
            print(f"After {way} the server is idle in {await seconds_until_idle(process):.1f} s")


async def many_visits(address, megabytes):
    await asyncio.sleep(GRACE_SECONDS + 2)
    before = megabytes()
    for visit in range(VISITS):
        async with Visitor(address) as visitor:
            await visitor.open("")
            await visitor.upload(f"{visit}.csv", csv(2000, 30, visit))
            await visitor.open(PAGES[visit % 3])
    await asyncio.sleep(GRACE_SECONDS + 2)
    print(f"{VISITS} visits with an upload each: {before:.0f} MB before, {megabytes():.0f} after")


async def main(address):
    process = psutil.Process(address.pid)

    def megabytes():
        return process.memory_info().rss / 1e6

    async with Visitor(address) as teacher:
        await teacher.open("")
        await asyncio.sleep(2)
        await seconds_until_idle(process)
    await a_class(address, megabytes)
    await stopping(address, process)
    await many_visits(address, megabytes)


if __name__ == "__main__":
    with server(STREAMLIT_CLIENT_SHOW_ERROR_DETAILS="full") as address:
        asyncio.run(main(address))
