import { compareInventories } from '../../inventory';
import { listed, type Inventory } from '../../model';

/** How an inventory differs from the one that a plan was made from, in a few words and no values. */
export function inventoryNews(planned: Inventory, now: Inventory): string {
  const { added, removed, roles, groups, order, variables, files } = compareInventories(
    planned,
    now,
  );
  const hosts = (items: { host: string }[]): string[] => items.map(({ host }) => host);
  const told = (what: string, names: string[]): string[] =>
    names.length > 0 ? [`${what} ${listed([...new Set(names)])}`] : [];
  const news = [
    ...told('it now lists', hosts(added)),
    ...told('it no longer lists', hosts(removed)),
    ...told('groups differ for', hosts([...roles, ...groups])),
    ...told(
      'the order differs in',
      order.map(({ group }) => group),
    ),
    ...told(
      'values differ for',
      variables.map(({ name }) => name),
    ),
  ];
  const text = told('the text differs in', [...files.added, ...files.removed, ...files.changed]);
  return (news.length > 0 ? news : text).join('; ');
}
