import { ApiError, apiUrl } from '@/lib/client/api';
import { errorReplySchema } from '@/lib/contract/common';
import type { AddedEvidence } from '@/lib/contract/evidence';

const UNREACHABLE = 'The server cannot be reached. Nothing was added; try again.';
const TOO_LARGE = 'A proxy in front of Quorate refuses an upload of this size.';

function failure({ response, status }: XMLHttpRequest): ApiError {
  const error = errorReplySchema.safeParse(response).data?.error;
  if (error) return new ApiError(error.code, error.message, error.problems);
  return new ApiError('unavailable', status === 413 ? TOO_LARGE : UNREACHABLE);
}

/** The browser sends a file straight from disk, and only XMLHttpRequest tells how far it is. */
export function uploadEvidence(
  clusterId: string,
  output: string | File,
  onProgress: (sent: number, total: number) => void,
): Promise<AddedEvidence> {
  const query = new URLSearchParams(
    typeof output === 'string'
      ? {}
      : { source: output.name, at: new Date(output.lastModified).toISOString() },
  );
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', apiUrl(`/clusters/${clusterId}/evidence?${query}`));
    request.setRequestHeader('Content-Type', 'text/plain');
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded, total);
    request.onloadend = () =>
      request.status === 201
        ? resolve(request.response as AddedEvidence)
        : reject(failure(request));
    request.send(output);
  });
}
