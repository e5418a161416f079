"""Races one of the server's bots. Usage: python bot.py [http://127.0.0.1:7420]

Under `turnpike tournament`, it plays the match that the environment names.
"""

import asyncio
import json
import os
import sys
from math import atan2, dist, remainder, tanh, tau
from typing import Any
from urllib.request import Request, urlopen

from websockets import ConnectionClosed, connect


def post(url: str, token: str = "", **body: object) -> Any:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=30) as reply:
        return json.load(reply)


def drive(car: Any, line: list[list[int]]) -> dict[str, float]:
    here, speed = (car["x"], car["y"]), car["speed"] / 1000  # m/s
    nearest = min(range(len(line)), key=lambda point: dist(line[point], here))
    # Orders hold for a whole second, so a faster car must aim further ahead.
    x, y = line[(nearest + 3 + int(abs(speed) / 3)) % len(line)]
    bearing = remainder(atan2(y - car["y"], x - car["x"]) - car["yaw"] / 1000, tau)
    steer = tanh(-1.7 * bearing)  # tanh keeps a control between -1 and 1
    if abs(speed) < 1 and car.get("controls", {}).get("throttle", 0) > 0:
        return {"id": car["id"], "steer": -steer, "throttle": -1}  # stuck: back out
    safe_speed = max(8, 23 - 15 * abs(bearing))  # the sharper the turn, the slower
    return {"id": car["id"], "steer": steer, "throttle": tanh((safe_speed - speed) / 4)}


async def race(api: str) -> Any:
    token, match_id = os.getenv("TURNPIKE_TOKEN", ""), os.getenv("TURNPIKE_MATCH")
    if not token:
        token = post(f"{api}/guests")["token"]
        post(f"{api}/account/bot", token)  # keeps it off the people's tables
    if not match_id:
        match = post(f"{api}/matches", token, game="road", seats=2, bots=1)
        match_id = match["id"]
        print(match["link"], flush=True)
    seat = post(f"{api}/matches/{match_id}/seats", token)["seat"]
    hello = {"type": "hello", "token": token, "after": 0}
    socket_url = f"{api}/matches/{match_id}/ws".replace("http", "ws", 1)
    async for socket in connect(socket_url):  # reconnects on each pass, with backoff
        try:
            await socket.send(json.dumps(hello))
            while message := json.loads(await socket.recv()):
                if message["type"] == "scene":
                    line = message["scene"]["line"]
                elif message["type"] == "resolved":
                    hello["after"] = message["turn"]  # where a new socket resumes
                elif message["type"] in ("prompt", "over"):
                    cars = message["view"]["vehicles"]
                    car = next(car for car in cars if car["seat"] == seat)
                    if message["type"] == "over":
                        return car
                    if seat in message["waiting"]:
                        orders = {"vehicles": [drive(car, line)]}
                        answer = {"turn": message["turn"], "orders": orders}
                        await socket.send(json.dumps({"type": "orders", **answer}))
        except ConnectionClosed:
            if socket.close_code in (1008, 4000):  # refused, or our seat was taken
                raise


usual_server = os.getenv("TURNPIKE_SERVER", "http://127.0.0.1:7420")
server = (sys.argv[1] if len(sys.argv) > 1 else usual_server).rstrip("/")
car = asyncio.run(race(f"{server}/api/v1"))
finished = car["status"] == "finished"
print(f"Finished in place {car['place']}." if finished else "Did not finish.")
sys.exit(0 if finished else 1)
