import { Option } from 'commander';

const FORMATS = ['text', 'json', 'markdown', 'github'] as const;
export type Format = (typeof FORMATS)[number];

export const formatOption = (): Option =>
  new Option(
    '--format <format>',
    'markdown is a pull request’s comment, and github its annotations',
  )
    .choices(FORMATS)
    .default('text')
    .conflicts('json');
