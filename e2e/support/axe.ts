import AxeBuilder from '@axe-core/playwright';

export async function seriousViolations(page) {
  // The legacy mode opens no second page, and these pages have no frames that would need one.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  return (await axe.analyze()).violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
