// A worker's program. The routes bring with them every module that defines a job.
import { dispatch } from '../api/dispatch';
import { captureConsole } from '../log';
import { requestBody, takeCalls } from './channel';
import { defineJob } from './jobs';
import { ANSWER_REQUEST, type RequestHead, type WholeResponse } from './requests';

async function answerRequest({ url, ...head }: RequestHead): Promise<WholeResponse> {
  const hasBody = !['GET', 'HEAD'].includes(head.method);
  const init = { ...head, ...(hasBody && { body: requestBody(), duplex: 'half' }) };
  const response = await dispatch(new Request(url, init));
  const body = response.body && new Uint8Array(await response.arrayBuffer());
  return { status: response.status, headers: [...response.headers], body };
}

captureConsole();
defineJob(ANSWER_REQUEST, answerRequest);
takeCalls();
