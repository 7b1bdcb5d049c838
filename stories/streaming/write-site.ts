// Storybook runs this in Node, once: `write-site.ts <folder>`.
import { writeSite } from '../../bench/streaming/site';

/** 1,024 buildings on 1 km by 1 km: 3.1M triangles at full detail. */
await writeSite(process.argv[2], { segments: [[1], [2], [4, 3], [8, 6], [16, 11]] });
