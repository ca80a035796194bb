"""Animates an 80% soup with matplotlib: in a window, or into the file that is its argument."""

import sys

import matplotlib.pyplot as plt
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist

import torlife

soup = torlife.soup(0.8, torus=100, seed=1)
figure, axes = plt.subplots()
image = axes.imshow(soup.to_numpy(), cmap="binary", vmin=0, vmax=1)


def draw(generation: int) -> list[Artist]:
    image.set_data(soup.advance(generation).to_numpy())
    return [image, axes.set_title(f"Generation {generation}")]


animation = FuncAnimation(figure, draw, frames=100, interval=50)
if len(sys.argv) > 1:
    animation.save(sys.argv[1])
else:
    plt.show()
