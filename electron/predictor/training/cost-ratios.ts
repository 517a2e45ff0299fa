export async function measureCostRatios(_folder: string): Promise<number[][]> {
  return [];
}
