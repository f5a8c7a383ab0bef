// `npm run build`: the command line, the launcher and the web app.
import { build } from './setup.js';

build();
