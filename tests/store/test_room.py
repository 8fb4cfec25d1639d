"""On a small Redis, reviews give way to games."""

from cambio_tg.store.connect import connect, parse_address
from cambio_tg.store.store import Store


async def test_reviews_stop_being_kept_and_the_oldest_go_before_a_table_is_refused(redis_server):
    async with connect(parse_address(redis_server.url)) as redis:

        async def filled_to(share):
            await redis.config_set("maxmemory", int((await redis.info("memory"))["used_memory"] / share))
            store = Store(redis, 1)
            await store.set_clock()
            return await store.nearly_full(), store.keeps_reviews, sorted(await redis.keys("1:past:*"))

        await redis.mset({f"1:past:{n:04}": "x" * 4_000 for n in range(1_000)} | {"1:table:1:0": "game"})
        *_, reviews = await filled_to(0.5)
        assert await filled_to(0.5) == (False, True, reviews) and len(reviews) == 1_000
        assert await filled_to(0.65) == (False, False, reviews)
        refuses, keeps, left = await filled_to(0.9)
        assert (refuses, keeps) == (False, True) and 0 < len(left) < 1_000 and left == reviews[-len(left) :]
        assert await redis.get("1:table:1:0") == b"game"
