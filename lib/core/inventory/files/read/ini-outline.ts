import type { Listing } from './builder';

export interface IniSection {
  group: string;
  kind: 'hosts' | 'children' | 'vars';
  /** Indexes into the lines. The header of what precedes any section is -1. */
  header: number;
  body: number[];
}

export interface IniListing extends Listing {
  index: number;
}

export interface IniOutline {
  kind: 'ini';
  /** With their line ends. */
  lines: string[];
  sections: IniSection[];
  listings: IniListing[];
  links: { parent: string; child: string; index: number }[];
}
