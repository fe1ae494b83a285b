//! Makes a picture small for a model, which would scale it down anyway. The original is kept as it is.

use std::io::Cursor;

use image::{
    DynamicImage, GrayImage, ImageFormat, ImageReader, Limits, RgbImage, RgbaImage,
    codecs::jpeg::JpegEncoder, imageops, metadata::Orientation,
};
use jpeg_decoder::{CodingProcess, Decoder, PixelFormat};

use crate::domain::chat::media::{File, Format};

/// A smaller file is not worth the loss.
const SMALL_BYTES: usize = 500_000;
/// Enough for the print on a long receipt.
const LONGEST_SIDE: u16 = 2_000;
/// What a decoder may hold of a picture that it cannot scale as it reads.
const MOST_DECODED_BYTES: u64 = 64 << 20;
const QUALITY: u8 = 85;

/// The file itself if it is small, or no picture that can be read within the memory.
pub fn for_model(file: &File) -> File {
    let decoded = match file.format.extension() {
        _ if file.bytes.len() <= SMALL_BYTES => None,
        "jpg" => jpeg(&file.bytes),
        "png" => png(&file.bytes),
        _ => None,
    };
    match decoded.and_then(encode).filter(|bytes| bytes.len() < file.bytes.len()) {
        Some(bytes) => File { format: Format::new("jpg"), bytes: bytes.into() },
        None => file.clone(),
    }
}

/// Scaled as it is read, since the whole of a phone's photo would take 150 MB.
fn jpeg(bytes: &[u8]) -> Option<DynamicImage> {
    let mut decoder = Decoder::new(bytes);
    decoder.read_info().ok()?;
    let info = decoder.info()?;
    // A progressive one is held whole first, at two bytes for each of three colours.
    let held = u64::from(info.width) * u64::from(info.height) * 6;
    if info.coding_process != CodingProcess::DctSequential && held > MOST_DECODED_BYTES {
        return None;
    }
    decoder.set_max_decoding_buffer_size(MOST_DECODED_BYTES as usize);
    let (width, height) = decoder.scale(LONGEST_SIDE, LONGEST_SIDE).ok()?;
    if u64::from(width) * u64::from(height) * 3 > MOST_DECODED_BYTES {
        return None;
    }
    let (width, height, pixels) = (width.into(), height.into(), decoder.decode().ok()?);
    let mut picture: DynamicImage = match info.pixel_format {
        PixelFormat::RGB24 => RgbImage::from_raw(width, height, pixels)?.into(),
        PixelFormat::L8 => GrayImage::from_raw(width, height, pixels)?.into(),
        PixelFormat::L16 | PixelFormat::CMYK32 => return None,
    };
    picture = fitted(picture);
    let orientation = decoder.exif_data().and_then(Orientation::from_exif_chunk);
    picture.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Some(picture)
}

fn png(bytes: &[u8]) -> Option<DynamicImage> {
    let (mut reader, mut limits) =
        (ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png), Limits::default());
    limits.max_alloc = Some(MOST_DECODED_BYTES);
    reader.limits(limits);
    let picture = reader.decode().ok().map(fitted)?.into_rgba8();
    // JPEG has no transparency, and dark print would end up on black.
    let mut paper = RgbaImage::from_pixel(picture.width(), picture.height(), [255; 4].into());
    imageops::overlay(&mut paper, &picture, 0, 0);
    Some(paper.into())
}

fn fitted(picture: DynamicImage) -> DynamicImage {
    let side = u32::from(LONGEST_SIDE);
    if picture.width().max(picture.height()) > side {
        picture.thumbnail(side, side)
    } else {
        picture
    }
}

fn encode(picture: DynamicImage) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, QUALITY).encode_image(&picture.into_rgb8()).ok()?;
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_picture_is_scaled_and_one_that_cannot_be_read_is_left() {
        let noise = RgbImage::from_fn(4_400, 200, |_, _| rand::random::<[u8; 3]>().into());
        let mut bytes = Vec::new();
        JpegEncoder::new_with_quality(&mut bytes, 95).encode_image(&noise).unwrap();
        let file = |bytes: &[u8]| File { format: Format::new("jpg"), bytes: bytes.into() };

        let shown = image::load_from_memory(&for_model(&file(&bytes)).bytes).unwrap();

        assert_eq!((shown.width(), shown.height()), (2_000, 91));
        assert_eq!(for_model(&file(&bytes[100..])), file(&bytes[100..]));
    }
}
