import { annotations, pullRequestComment, type ClusterReview } from '@/lib/core/carry';
import { print } from '../output';

export function printForPullRequest(
  format: 'markdown' | 'github',
  reviews: readonly ClusterReview[],
): void {
  print(format === 'markdown' ? [pullRequestComment(reviews).trimEnd()] : annotations(reviews));
}
