/* eslint-disable no-console */
const fs = require('fs');
const { join, resolve: absolute } = require('path');

const DEFAULTS = {
  limit: 40,
  order: 'title',
};

/**
 * Books in the order that they were added.
 * @param {string[]} titles
 */
function Shelf(titles) {
  this.titles = titles;
}

Shelf.prototype.add = function (title) {
  // console.log(this.titles);
  this.titles.push(title);
};

class Library {
  #shelves = [];

  async open(name) {
    const { index } = await import(/* webpackChunkName: "index" */ './index.js');
    return index(fs.readFileSync(join(absolute('.'), name)));
  }

  #sort() {
    this.#shelves.sort();
  }

  onClose = () => this.#sort();
}

const count = (shelf) => shelf.titles.length + DEFAULTS.limit;

function helper() {
  return <p>{count(new Shelf([]))}</p>; // Shown while loading.
}

exports.load = async function (path) {
  return new Library().open(path, helper);
};

describe('Shelf', () => {
  it('starts empty', () => {
    assert.equal(count(new Shelf([])), 0);
  });
});

module.exports = { Shelf, count };
